(** * Distributions on finitely many instances

    A list of weights and instances gives a [Distribution], whose averages are weighted sums. *)

From Coq Require Import ClassicalEpsilon.
From Noiseproof.Support Require Export Averages.

Section WeightedSums.
  Context {X : Type} (atoms : list (R * X)).

  (** For two atoms, this computes to [v * f x + (w * f y + 0)]. *)
  Definition weighted_sum (f : X -> R) : R :=
    fold_right (fun atom rest => fst atom * f (snd atom) + rest) 0 atoms.

  (** The sum over the first instance is outermost. *)
  Fixpoint weighted_sum_joint (n : nat) : Integrand X n -> R :=
    match n with
    | O => fun c => c
    | S m => fun f => weighted_sum (fun x => weighted_sum_joint m (f x))
    end.

  Definition are_weights : Prop :=
    Forall (fun atom => 0 <= fst atom) atoms /\ fold_right Rplus 0 (map fst atoms) = 1.
End WeightedSums.

Module Weighted.
  (** ** Sums *)

  Section Sums.
    Context {X : Type} {atoms : list (R * X)}.
    Notation total := (weighted_sum atoms).

    Lemma total_equal f g : (forall x, f x = g x) -> total f = total g.
    Proof. now intros ->%pointwise. Qed.

    Lemma total_plus f g : total (fun x => f x + g x) = total f + total g.
    Proof. unfold weighted_sum. induction atoms; cbn; lra. Qed.

    Lemma total_scaled c f : total (fun x => c * f x) = c * total f.
    Proof. unfold weighted_sum. induction atoms as [| a l IH]; cbn; [| rewrite IH]; ring. Qed.

    Lemma total_of_constant c : total (fun _ => c) = c * fold_right Rplus 0 (map fst atoms).
    Proof. unfold weighted_sum. induction atoms; cbn; lra. Qed.

    Lemma total_constant c : are_weights atoms -> total (fun _ => c) = c.
    Proof. intros [_ one]. rewrite total_of_constant, one. ring. Qed.

    (** [f] may be negative where [null] shows that the weight is zero. *)
    Lemma total_positive null f : are_weights atoms ->
      (forall x, 0 <= null x /\ (null x = 0 -> 0 <= f x)) ->
      0 <= total null /\ (total null = 0 -> 0 <= total f).
    Proof.
      intros [signs _] each. unfold weighted_sum.
      induction signs as [| [w x] l sign _ [rest_null rest]]; cbn in *; [lra |].
      destruct (each x) as [own_null own]. pose proof (Rmult_le_pos _ _ sign own_null).
      split; [lra | intro zero]. apply Rplus_le_le_0_compat; [| apply rest; lra].
      destruct (Rmult_integral w (null x)) as [-> | ?]; [lra | lra | apply Rmult_le_pos; auto].
    Qed.
  End Sums.

  (** Each atom is split into several. *)
  Definition refined {X Y} (atoms : list (R * X)) (parts : X -> list (R * Y)) : list (R * Y) :=
    flat_map (fun a => map (fun b => (fst a * fst b, snd b)) (parts (snd a))) atoms.

  Lemma total_refined {X Y} (atoms : list (R * X)) (parts : X -> list (R * Y)) f :
    weighted_sum (refined atoms parts) f = weighted_sum atoms (fun x => weighted_sum (parts x) f).
  Proof.
    unfold weighted_sum, refined. induction atoms as [| [v x] l IH]; cbn; [easy |].
    rewrite fold_right_app, IH. clear IH.
    induction (parts x) as [| b rest IH]; cbn; [| rewrite IH]; ring.
  Qed.

  Lemma totals_swapped {X Y} (outer : list (R * X)) (inner : list (R * Y)) f :
    weighted_sum outer (fun x => weighted_sum inner (f x)) =
    weighted_sum inner (fun y => weighted_sum outer (fun x => f x y)).
  Proof.
    induction outer as [| a l IH]; cbn [weighted_sum fold_right].
    - rewrite total_of_constant. ring.
    - rewrite total_plus, total_scaled. f_equal. exact IH.
  Qed.

  (** ** Functions of finitely many draws *)

  Section Draws.
    Context {X : Type}.
    Implicit Types (F G : Draws X -> R) (s t : Draws X).

    Definition pushed x s : Draws X := fun i => match i with O => x | S j => s j end.
    Definition agree n s t := forall i, (i < n)%nat -> s i = t i.
    Definition is_local F := exists n, looks_at_first n F.

    Lemma joined_agrees n s t : agree n (joined n s t) s.
    Proof. intros i below%Nat.ltb_lt. unfold joined. now rewrite below. Qed.

    Lemma looks_iff n F : looks_at_first n F <-> forall s t, agree n s t -> F s = F t.
    Proof.
      split; [| intros H s t; apply H, joined_agrees].
      intros looks s t same. rewrite <- (looks s s), <- (looks t s). f_equal.
      apply pointwise. intro i. unfold joined. case Nat.ltb_spec; auto.
    Qed.

    Lemma looks_further n m F : looks_at_first n F -> (n <= m)%nat -> looks_at_first m F.
    Proof. rewrite !looks_iff. intros H ? s t same. apply H. intros i ?. apply same. lia. Qed.

    Lemma looks_pushed {n F} x :
      looks_at_first (S n) F -> looks_at_first n (fun s => F (pushed x s)).
    Proof.
      intros H s t. rewrite <- (H (pushed x s) t). f_equal. now apply pointwise; intros [].
    Qed.

    Lemma looks_nowhere {F} t : looks_at_first 0 F -> F = fun _ => F t.
    Proof. rewrite looks_iff. intro H. apply pointwise. intro s. now apply H. Qed.

    Lemma joined_pushed n x s t : joined (S n) (pushed x s) t = pushed x (joined n s t).
    Proof. now apply pointwise; intros []. Qed.

    Lemma joined_none s t : joined 0 s t = t.
    Proof. apply pointwise. intro i. unfold joined. now rewrite Nat.sub_0_r. Qed.

    Lemma local_constant c : is_local (fun _ => c).
    Proof. now exists O. Qed.

    Lemma local_together {F G} :
      is_local F -> is_local G -> exists n, looks_at_first n F /\ looks_at_first n G.
    Proof. intros [n f] [m g]. exists (n + m)%nat. split; eapply looks_further; eauto; lia. Qed.

    Lemma local_combined (op : R -> R -> R) {F G} :
      is_local F -> is_local G -> is_local (fun s => op (F s) (G s)).
    Proof.
      intros f g. destruct (local_together f g) as (n & f' & g'). exists n. intros s t. now f_equal.
    Qed.

    Lemma local_mapped (op : R -> R) {F} : is_local F -> is_local (fun s => op (F s)).
    Proof. intro f. exact (local_combined (fun a _ => op a) f f). Qed.

    Lemma local_moved (move : Draws X -> Draws X) more {F} :
      (forall n s t, agree (more + n) s t -> agree n (move s) (move t)) ->
      is_local F -> is_local (fun s => F (move s)).
    Proof. intros keeps [n f]. exists (more + n)%nat. rewrite looks_iff in *. auto. Qed.

    Lemma local_pushed x {F} : is_local F -> is_local (fun s => F (pushed x s)).
    Proof. apply (local_moved _ 0). intros n s t same [| i] ?; [easy | apply same; lia]. Qed.

    Lemma local_swapped i j {F} : is_local F -> is_local (fun s => F (swapped i j s)).
    Proof.
      apply (local_moved _ (S (i + j))). intros n s t same k ?. apply same.
      repeat case Nat.eqb_spec; lia.
    Qed.

    Lemma local_shifted n {F} : is_local F -> is_local (fun s => F (fun i => s (n + i)%nat)).
    Proof. apply (local_moved _ n). intros m s t same i ?. apply same. lia. Qed.

    Lemma local_joined n t F : is_local (fun s => F (joined n s t)).
    Proof.
      exists n. apply looks_iff. intros s s' same. f_equal. apply pointwise. intro i.
      unfold joined. case Nat.ltb_spec; auto.
    Qed.

    Lemma local_rest (op : (Draws X -> R) -> R) n {F} :
      is_local F -> is_local (fun t => op (fun s => F (joined n s t))).
    Proof.
      intros [m f]. exists m. rewrite looks_iff in *. intros t t' same. f_equal.
      apply pointwise. intro s. apply f. intros i ?. unfold joined.
      case Nat.ltb_spec; [easy | intro; apply same; lia].
    Qed.
  End Draws.

  (** ** The laws *)

  Section Laws.
    Context {X : Type} (atoms : list (R * X)) (weights : are_weights atoms).
    Implicit Types (F G : Draws X -> R) (s t : Draws X).
    Notation total := (weighted_sum atoms).

    Lemma any_draws : Draws X.
    Proof.
      destruct weights as [_ one]. revert one.
      case atoms; [cbn; intro; exfalso; lra | exact (fun atom _ _ _ => snd atom)].
    Qed.

    Fixpoint mean_of_first n F : R :=
      match n with
      | O => F any_draws
      | S m => total (fun x => mean_of_first m (fun s => F (pushed x s)))
      end.

    Definition mean F : R :=
      ite (is_local F) (mean_of_first (epsilon (inhabits O) (fun n => looks_at_first n F)) F) 0.

    Lemma mean_of_first_constant n c : mean_of_first n (fun _ => c) = c.
    Proof. induction n as [| n IH]; cbn; [| rewrite IH, total_constant]; easy. Qed.

    Lemma mean_of_first_same n : forall m F,
      looks_at_first n F -> looks_at_first m F -> mean_of_first n F = mean_of_first m F.
    Proof.
      induction n as [| n IH]; intros [| m] F f g; [easy | ..].
      - now rewrite (looks_nowhere any_draws f), !mean_of_first_constant.
      - now rewrite (looks_nowhere any_draws g), !mean_of_first_constant.
      - apply total_equal. intro x. apply IH; now apply looks_pushed.
    Qed.

    Lemma mean_is n {F} : looks_at_first n F -> mean F = mean_of_first n F.
    Proof.
      intro f. unfold mean. rewrite ite_true by now exists n.
      apply mean_of_first_same; [apply epsilon_spec; exists n |]; exact f.
    Qed.

    Lemma mean_equal F G : (forall s, F s = G s) -> mean F = mean G.
    Proof. now intros ->%pointwise. Qed.

    Lemma mean_constant c : mean (fun _ => c) = c.
    Proof. now rewrite (mean_is 0). Qed.

    Lemma mean_step {F} : is_local F -> mean F = total (fun x => mean (fun s => F (pushed x s))).
    Proof.
      intros [n f]. apply (looks_further n (S n)) in f; [| lia]. rewrite (mean_is _ f).
      apply total_equal. intro x. symmetry. now apply mean_is, looks_pushed.
    Qed.

    Lemma mean_linear c {F G} :
      is_local F -> is_local G -> mean (fun s => c * F s + G s) = c * mean F + mean G.
    Proof.
      intros f g. destruct (local_together f g) as (n & f' & g').
      rewrite !(mean_is n); [| easy | easy | intros s t; now rewrite f', g'].
      clear. revert F G. induction n as [| n IH]; intros; [easy |]. cbn.
      rewrite <- total_scaled, <- total_plus. apply total_equal. intro. apply IH.
    Qed.

    Lemma mean_plus {F G} : is_local F -> is_local G -> mean (fun s => F s + G s) = mean F + mean G.
    Proof.
      intros f g. rewrite <- (Rmult_1_l (mean F)), <- mean_linear by easy.
      apply mean_equal. intro. ring.
    Qed.

    Lemma mean_scaled c {F} : is_local F -> mean (fun s => c * F s) = c * mean F.
    Proof.
      intro f. pose proof (mean_linear c f (local_constant 0)) as H.
      rewrite mean_constant, Rplus_0_r in H. rewrite <- H. apply mean_equal. intro. ring.
    Qed.

    Lemma mean_total (F : X -> Draws X -> R) l : (forall x, is_local (F x)) ->
      is_local (fun s => weighted_sum l (fun x => F x s)) /\
      mean (fun s => weighted_sum l (fun x => F x s)) = weighted_sum l (fun x => mean (F x)).
    Proof.
      intro each. unfold weighted_sum. induction l as [| [w x] l [rest IH]]; cbn.
      - split; [apply local_constant | apply mean_constant].
      - split; [now apply (local_combined (fun a b => w * a + b)) | now rewrite mean_linear, IH].
    Qed.

    Lemma mean_positive {N F} : is_local N -> is_local F ->
      (forall s, 0 <= N s /\ (N s = 0 -> 0 <= F s)) -> 0 <= mean N /\ (mean N = 0 -> 0 <= mean F).
    Proof.
      intros null f. destruct (local_together null f) as (n & null' & f').
      rewrite !(mean_is n) by easy. clear null f null' f'. revert N F.
      induction n as [| n IH]; intros N F each; [apply each |].
      apply (total_positive _ _ weights). intro x. apply IH. intro. apply each.
    Qed.

    Definition keeps_means (move : Draws X -> Draws X) :=
      forall F, is_local F -> mean (fun s => F (move s)) = mean F.

    Lemma first_two_swapped : keeps_means (swapped 0 1).
    Proof.
      intros F f. rewrite (mean_step f), (mean_step (local_swapped 0 1 f)).
      rewrite (total_equal _ _ (fun x => mean_step (local_pushed x (local_swapped 0 1 f)))).
      rewrite totals_swapped. apply total_equal. intro y. rewrite (mean_step (local_pushed y f)).
      apply total_equal. intro x. apply mean_equal. intro s. f_equal.
      now apply pointwise; intros [| [| k]].
    Qed.

    Lemma later_swapped {i j} : keeps_means (swapped i j) -> keeps_means (swapped (S i) (S j)).
    Proof.
      intros keeps F f. rewrite (mean_step f), (mean_step (local_swapped _ _ f)).
      apply total_equal. intro x. rewrite <- (keeps _ (local_pushed x f)).
      apply mean_equal. intro s. f_equal. apply pointwise. intros [| k]; [easy |].
      unfold swapped. cbn. now destruct (k =? i)%nat, (k =? j)%nat.
    Qed.

    Lemma first_swapped j : keeps_means (swapped 0 j).
    Proof.
      induction j as [| [| j] IH]; [| exact first_two_swapped |]; intros F f.
      - apply mean_equal. intro s. f_equal. now apply pointwise; intros [].
      - pose proof (local_swapped 0 1 f) as once.
        rewrite <- (first_two_swapped _ f), <- (later_swapped IH _ once).
        rewrite <- (first_two_swapped _ (local_swapped _ _ once)).
        apply mean_equal. intro s. f_equal. apply pointwise. intros [| [| k]]; [easy | easy |].
        unfold swapped. cbn. now destruct (k =? j)%nat.
    Qed.

    Lemma mean_swapped i : forall j, keeps_means (swapped i j).
    Proof.
      induction i as [| i IH]; [exact first_swapped |]. intros [| j]; [| apply later_swapped, IH].
      intros F f. rewrite <- (first_swapped (S i) _ f).
      apply mean_equal. intro s. f_equal. now apply pointwise; intros [].
    Qed.

    Lemma mean_independent n {G} : is_local G -> forall F, looks_at_first n F ->
      mean (fun s => F s * G (fun i => s (n + i)%nat)) = mean F * mean G.
    Proof.
      intro g. induction n as [| n IH]; intros F f.
      - rewrite (looks_nowhere any_draws f), mean_constant. now apply mean_scaled.
      - assert (local : is_local F) by now exists (S n).
        rewrite (mean_step (local_combined Rmult local (local_shifted _ g))), (mean_step local).
        rewrite Rmult_comm, <- total_scaled. apply total_equal. intro x.
        rewrite Rmult_comm. exact (IH _ (looks_pushed x f)).
    Qed.

    Lemma mean_in_turn n : forall F, is_local F ->
      mean (fun t => mean (fun s => F (joined n s t))) = mean F.
    Proof.
      induction n as [| n IH]; intros F f.
      - apply mean_equal. intro t. rewrite <- (mean_constant (F t)).
        apply mean_equal. intro. now rewrite joined_none.
      - rewrite (mean_step f), <- (total_equal _ _ (fun x => IH _ (local_pushed x f))).
        rewrite <- (proj2 (mean_total _ _ (fun x => local_rest mean n (local_pushed x f)))).
        apply mean_equal. intro t. rewrite (mean_step (local_joined _ _ _)).
        apply total_equal. intro x. apply mean_equal. intro. now rewrite joined_pushed.
    Qed.

    Definition distribution : Distribution X.
    Proof.
      refine {| measurable := is_local; has_average := is_local; average := mean |}.
      - intro F. apply ite_false.
      - intro c. exact (conj (local_constant c) (mean_constant c)).
      - intros F G a b [f <-] [g <-]. exact (conj (local_combined Rplus f g) (mean_plus f g)).
      - intros c F a [f <-]. exact (conj (local_mapped _ f) (mean_scaled c f)).
      - intros F a [f <-] (N & [null zero] & each). exact (proj2 (mean_positive null f each) zero).
      - exact (@local_mapped X abs).
      - intros F G f _ _. exact f.
      - intros i j F a [f <-]. exact (conj (local_swapped i j f) (mean_swapped i j F f)).
      - intros n F G a b looks [f <-] [g <-].
        exact (conj (local_combined Rmult f (local_shifted n g)) (mean_independent n g F looks)).
      - intros n F a [f <-]. refine (conj _ (conj (local_rest mean n f) (mean_in_turn n F f))).
        exists (fun _ => 0). refine (conj (conj (local_constant 0) (mean_constant 0)) _).
        intro t. exact (conj (Rle_refl 0) (fun _ => local_joined n t F)).
      - exact local_constant.
      - exact (@local_combined X Rplus).
      - exact (@local_combined X Rmult).
      - intros g F _. exact (local_mapped (fun a => ite (0 < a) (g a) 0)).
      - exact local_shifted.
      - exact (local_rest mean).
    Defined.

    Lemma mean_drawn n : forall f, mean (drawn n f) = weighted_sum_joint atoms n f.
    Proof.
      intro f. rewrite (mean_is n (drawn_looks_at_first n f)).
      induction n as [| n IH]; [easy |]. apply total_equal. intro x. exact (IH (f x)).
    Qed.
  End Laws.
End Weighted.

Section Weighted.
  Context {X : Type} (atoms : list (R * X)) (weights : are_weights atoms).

  Definition weighted : Distribution X := Weighted.distribution atoms weights.

  Lemma weighted_E_joint n f : E_joint weighted n f = weighted_sum_joint atoms n f.
  Proof. exact (Weighted.mean_drawn atoms weights n f). Qed.

  Lemma weighted_E f : E weighted f = weighted_sum atoms f.
  Proof. exact (weighted_E_joint 1 f). Qed.

  Lemma weighted_finite : finite weighted.
  Proof. split; [now intro | exists atoms; exact weighted_E]. Qed.
End Weighted.
Global Opaque weighted.

Lemma some_finite {X} (someone : X) : exists Q : Distribution X, finite Q.
Proof.
  assert (weights : are_weights [(1, someone)]).
  { split; [apply Forall_cons |]; cbn; auto with real. }
  exists (weighted _ weights). apply weighted_finite.
Qed.
