(** * Every operation keeps a random number measurable *)

From Coq Require Import ClassicalEpsilon.
From Noiseproof.Support Require Export Samples Formulas.

Module Measurability.
Section Laws.
  Context {X : Type} (P : Distribution X).
  Implicit Types (F G : Draws X -> R) (A B : Draws X -> Prop).
  Notation measurable := (measurable P).

  Lemma draw i : is_random P (fun s : Draws X => s i).
  Proof. left. now exists i. Qed.

  Lemma fixed (x : X) : is_random P (fun _ : Draws X => x).
  Proof. right. now exists x. Qed.

  Lemma equal {F G} : measurable F -> (forall s, F s = G s) -> measurable G.
  Proof. now intros H <-%pointwise. Qed.

  Lemma constant c : measurable (fun _ => c).
  Proof. apply measurable_constant. Qed.

  Lemma plus {F G} : measurable F -> measurable G -> measurable (fun s => F s + G s).
  Proof. apply measurable_plus. Qed.

  Lemma times {F G} : measurable F -> measurable G -> measurable (fun s => F s * G s).
  Proof. apply measurable_times. Qed.

  Lemma opposite {F} : measurable F -> measurable (fun s => - F s).
  Proof. intro f. apply (equal (times (constant (-1)) f)). intro. ring. Qed.

  Lemma minus {F G} : measurable F -> measurable G -> measurable (fun s => F s - G s).
  Proof. intros f g. apply (plus f (opposite g)). Qed.

  Lemma raised n {F} : measurable F -> measurable (fun s => F s ^ n).
  Proof. intro f. induction n; [apply (constant 1) | now apply times]. Qed.

  (** A function that increases on each side of zero. *)
  Lemma piecewise g {F} :
    (forall a b, 0 < a <= b -> g a <= g b /\ g (- b) <= g (- a)) -> measurable F ->
      measurable (fun s => g (F s)).
  Proof.
    intros increases f.
    unshelve epose proof (measurable_increasing _ P (fun a => g a - g 0) _ _ f) as right.
    { intros a b []%increases. lra. }
    unshelve epose proof
      (measurable_increasing _ P (fun a => g 0 - g (- a)) _ _ (opposite f)) as left.
    { intros a b []%increases. lra. }
    apply (equal (plus (constant (g 0)) (minus right left))). intro s.
    rewrite Ropp_involutive. each_case; try lra. replace (F s) with 0; lra.
  Qed.

  Lemma exponential {F} : measurable F -> measurable (fun s => exp (F s)).
  Proof.
    apply piecewise. intros a b [? [| ->]]; [split; left; apply exp_increasing |]; lra.
  Qed.

  Lemma logarithm {F} : measurable F -> measurable (fun s => ln (F s)).
  Proof.
    apply piecewise. intros a b [? [| ->]]; [split | lra]; [now left; apply ln_increasing |].
    unfold ln. do 2 (destruct Rlt_dec; [exfalso; lra |]). lra.
  Qed.

  Lemma over {F G} : measurable F -> measurable G -> measurable (fun s => F s / G s).
  Proof.
    intros f g. apply (times f). refine (equal (opposite (piecewise (fun a => - / a) _ g)) _).
    - intros a b [positive less]. rewrite !Rinv_opp.
      pose proof (Rinv_le_contravar a b positive less). lra.
    - intro. ring.
  Qed.

  (** ** Conditions *)

  Definition event A : Prop := measurable (fun s => ind (A s)).

  Lemma settled (c : Prop) : event (fun _ => c).
  Proof. apply (constant (ind c)). Qed.

  Lemma positive {F} : measurable F -> event (fun s => F s > 0).
  Proof. apply (measurable_increasing _ P (fun _ => 1)). intros. lra. Qed.

  Lemma cases {A F G} :
    event A -> measurable F -> measurable G -> measurable (fun s => ite (A s) (F s) (G s)).
  Proof. intros a f g. apply (equal (plus g (times a (minus f g)))). intro. each_case; lra. Qed.

  Lemma equivalent_event {A B} : event A -> (forall s, A s <-> B s) -> event B.
  Proof. intros a same. apply (equal a). intro s. now rewrite (equivalent (same s)). Qed.

  (** Any function of two truth values. *)
  Lemma connective (op : Prop -> Prop -> Prop) {A B} :
    event A -> event B -> event (fun s => op (A s) (B s)).
  Proof.
    intros a b. pose (row p := cases b (settled (op p True)) (settled (op p False))).
    apply (equal (cases a (row True) (row False))). intro s.
    unfold ite at 1 2 3. repeat destruct excluded_middle_informative; do 2 f_equal;
      apply equivalent; tauto.
  Qed.

  Lemma comparison r {F G} : measurable F -> measurable G -> event (fun s => related r (F s) (G s)).
  Proof.
    intros f g.
    pose proof (fun op => connective op (positive (minus f g)) (positive (minus g f))) as by_signs.
    destruct r;
      [ specialize (by_signs (fun _ less => less)) | specialize (by_signs (fun more _ => ~ more))
      | specialize (by_signs (fun more less => ~ more /\ ~ less)) | specialize (by_signs or)
      | specialize (by_signs (fun _ less => ~ less)) | specialize (by_signs (fun more _ => more)) ];
      apply (equivalent_event by_signs); intro; cbn; lra.
  Qed.

  Lemma rooted n {F} : measurable F -> measurable (fun s => root n (F s)).
  Proof.
    intro f. apply (cases (comparison Equal f (constant 0)) (constant 0)).
    apply exponential, (times (constant _) (logarithm f)).
  Qed.

  (** ** Classes and averages *)

  Section Classes.
    Context {K} (count : is_count K).

    Lemma folded (op : R -> R -> R) (F : class -> Draws X -> R) G :
      (forall F G, measurable F -> measurable G -> measurable (fun s => op (F s) (G s))) ->
      (forall k, In k (range K) -> measurable (F k)) -> measurable G ->
      measurable (fun s => fold_right op (G s) (map (fun k => F k s) (range K))).
    Proof. intros keeps each g. clear count. induction (range K); cbn; auto with datatypes. Qed.

    Lemma total {F : class -> Draws X -> R} :
      (forall k, In k (range K) -> measurable (F k)) ->
        measurable (fun s => sum K (fun k => F k s)).
    Proof using count. intro each. apply (folded Rplus F _ (@plus) each (constant 0)). Qed.

    Lemma multiplied {F : class -> Draws X -> R} :
      (forall k, In k (range K) -> measurable (F k)) ->
        measurable (fun s => product K (fun k => F k s)).
    Proof using count. intro each. apply (folded Rmult F _ (@times) each (constant 1)). Qed.

    Lemma minimum {F : class -> Draws X -> R} :
      (forall k, In k (range K) -> measurable (F k)) ->
        measurable (fun s => least K (fun k => F k s)).
    Proof.
      intro each. refine (folded min F _ _ each (each 0 (first_class count))).
      intros G H g h. apply (cases (comparison AtMost g h) g h).
    Qed.

    Lemma maximum {F : class -> Draws X -> R} :
      (forall k, In k (range K) -> measurable (F k)) ->
        measurable (fun s => greatest K (fun k => F k s)).
    Proof.
      intro each. refine (folded max F _ _ each (each 0 (first_class count))).
      intros G H g h. apply (cases (comparison AtLeast g h) g h).
    Qed.

    Lemma every {A : class -> Draws X -> Prop} :
      (forall k, In k (range K) -> event (A k)) ->
        event (fun s => forall k, In k (range K) -> A k s).
    Proof.
      intro each. apply (equivalent_event (positive (minimum each))). intro. symmetry.
      apply (all_by_least count).
    Qed.

    Lemma some {A : class -> Draws X -> Prop} :
      (forall k, In k (range K) -> event (A k)) ->
        event (fun s => exists k, In k (range K) /\ A k s).
    Proof.
      intro each. apply (equivalent_event (positive (maximum each))). intro. symmetry.
      apply (any_by_greatest count).
    Qed.
  End Classes.

  (** An average takes the first draws. What is random outside it moves to the later ones. *)
  Lemma over_first m {F} {G : Draws X -> Draws X -> R} : measurable F ->
    (forall s t, F (joined m s t) = G t s) -> measurable (fun t => average P (G t)).
  Proof.
    intros f same. apply (equal (measurable_average _ P m _ f)). intro t. f_equal.
    now apply pointwise.
  Qed.

  Lemma averaged m (f : Draws X -> Integrand X m) :
    measurable (fun s => drawn m (f (later m s)) s) -> measurable (fun s => E_joint P m (f s)).
  Proof.
    intro inside. apply (over_first m inside). intros s t. rewrite later_joined.
    apply drawn_looks_at_first.
  Qed.

  Lemma later_number m {F} : measurable F -> measurable (fun s => F (later m s)).
  Proof. apply measurable_later. Qed.

  Lemma later_instance m {x : Draws X -> X} : is_random P x -> is_random P (fun s => x (later m s)).
  Proof. intros [[i ->] | [y ->]]; [apply (draw (m + i)) | apply fixed]. Qed.

  (** ** Samples *)

  Section Samples.
    Context {n : R}.
    Implicit Type S : Draws X -> Sample X n.

    Lemma sampled : is_random P (fun s : Draws X => first n s).
    Proof. intro i. apply draw. Qed.

    Lemma fixed_sample (V : Sample X n) : is_random P (fun _ : Draws X => V).
    Proof. intro i. apply fixed. Qed.

    Lemma later_sample m {S} : is_random P S -> is_random P (fun s => S (later m s)).
    Proof. intros random i. exact (later_instance m (random i)). Qed.

    Lemma averaged_over_samples (f : Draws X -> Sample X n -> R) : is_count n ->
      measurable (fun s => f (later (Samples.size n) s) (first n s)) ->
      measurable (fun s => E_sample P n (f s)).
    Proof.
      intros count inside. apply (over_first (Samples.size n) inside). intros s t.
      now rewrite later_joined, Samples.first_joined.
    Qed.

    (** A member at a random position is one of finitely many. *)
    Lemma chosen_member (f : Draws X -> X -> R) {S i} : is_random P S -> measurable i ->
      (forall x, is_random P x -> measurable (fun s => f s (x s))) ->
      measurable (fun s => f s (member (S s) (i s))).
    Proof.
      intros random position each. pose (at_ k s := f s (member (S s) k)).
      apply (equal (F := fun s =>
        fold_right (fun k => ite (i s = k) (at_ k s)) (at_ 0 s) (range n))).
      - induction (range n) as [| k l IH]; [apply each, random |].
        exact (cases (comparison Equal position (constant k)) (each _ (random k)) IH).
      - intro s. generalize (no_other _ _ (S s) (i s)). unfold at_.
        induction (range n) as [| k l IH]; cbn; [now intros -> |].
        intro other. each_case; [congruence | apply IH; intro; apply other; intros []; auto].
    Qed.
  End Samples.
End Laws.

(** ** Under a finite distribution, every function is [Measurable] *)

Section Finite.
  Context {X : Type} {P : Distribution X} (all_exist : finite P).

  Definition is_local {A} (F : Draws X -> A) : Prop :=
    exists n, forall s t, Weighted.agree n s t -> F s = F t.
  (** Whatever looks at finitely many draws is random, if its values have this type. *)
  Definition is_easy A `{Random X A} : Prop :=
    forall F : Draws X -> A, is_local F -> is_random P F.

  Lemma local_applied {A B} {F : Draws X -> A -> B} {a} :
    is_local F -> is_local a -> is_local (fun s => F s (a s)).
  Proof.
    intros [n f] [m g]. exists (n + m)%nat. intros s t same.
    rewrite (f s t), (g s t); [easy | ..]; intros i ?; apply same; lia.
  Qed.

  Lemma measurable_iff F : measurable P F <-> is_local F.
  Proof. rewrite (proj2 (proj1 all_exist F)). now setoid_rewrite Weighted.looks_iff. Qed.

  Lemma to_number : @is_easy R (random_number X).
  Proof. intro F. apply measurable_iff. Qed.

  Lemma from_number {B} {r : Random X B} :
    is_easy B -> @is_easy (R -> B) (random_function X R B (random_number X) r).
  Proof. intros rest F f a random%measurable_iff. now apply rest, local_applied. Qed.

  Lemma from_instance {B} {r : Random X B} :
    is_easy B -> @is_easy (X -> B) (random_function X X B (random_instance X) r).
  Proof.
    intros rest F f a random. apply rest, local_applied; [easy |].
    destruct random as [[i ->] | [x ->]]; [exists (S i) | exists O]; auto.
  Qed.

  Lemma is_measurable {A} {r : Random X A} : is_easy A -> forall f : A, Measurable P f.
  Proof. intros all f. apply all. now exists O. Qed.
End Finite.
End Measurability.
