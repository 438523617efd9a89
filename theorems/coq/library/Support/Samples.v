(** * The members of a sample are independent instances *)

From Noiseproof Require Export Sampling.
From Noiseproof.Support Require Export Finite Lifting.

Module Samples.
  (** ** Members *)

  (** A count as a natural number, and the draw that is the member at [i]. *)
  Definition size (n : R) : nat := Z.to_nat (Int_part n).
  Definition place (n i : R) : nat := size (ite (In i (range n)) i 0).

  Lemma size_of j : size (INR j) = j.
  Proof. unfold size. now rewrite Int_part_INR, Nat2Z.id. Qed.

  Lemma size_positive {n} : is_count n -> (0 < size n)%nat.
  Proof. intros [m ->]. rewrite size_of. lia. Qed.

  Lemma in_range n i : In i (range n) <-> exists j, INR j = i /\ (j < size n)%nat.
  Proof.
    unfold range. rewrite in_map_iff. setoid_rewrite in_seq. fold (size n). firstorder lia.
  Qed.

  Lemma place_of {n j} : (j < size n)%nat -> place n (INR j) = j.
  Proof. intro. unfold place. rewrite ite_true; [apply size_of | apply in_range; eauto]. Qed.

  Lemma place_at_most n i : (place n i <= pred (size n))%nat.
  Proof.
    unfold place. destruct (classic (In i (range n))) as [among | other].
    - rewrite (ite_true among). apply in_range in among as (j & <- & ?). rewrite size_of. lia.
    - rewrite (ite_false other). change 0 with (INR 0). rewrite size_of. lia.
  Qed.

  Lemma place_below {n} i : is_count n -> (place n i < size n)%nat.
  Proof. intros ?%size_positive. pose proof (place_at_most n i). lia. Qed.

  Section Members.
    Context {X : Type} {n : R}.
    Implicit Types (S V : Sample X n) (s t : Draws X).

    Lemma member_of_first s i : member (first n s) i = s (place n i).
    Proof. reflexivity. Qed.

    Lemma same S V : (forall i, In i (0 :: range n) -> member S i = member V i) -> S = V.
    Proof.
      destruct S as [f only_f], V as [g only_g]. cbn [member]. intro each. assert (f = g) as <-.
      { apply pointwise. intro i. destruct (classic (In i (range n))); [auto with datatypes |].
        rewrite only_f, only_g; auto with datatypes. }
      f_equal. apply proof_irrelevance.
    Qed.

    Lemma first_agrees s t : is_count n -> Weighted.agree (size n) s t -> first n s = first n t.
    Proof. intros count agree. apply same. intros i _. now apply agree, place_below. Qed.

    Lemma first_joined s t : is_count n -> first n (joined (size n) s t) = first n s.
    Proof. intro count. apply (first_agrees _ _ count), Weighted.joined_agrees. Qed.

    Lemma first_of_members S : is_count n -> first n (fun j => member S (INR j)) = S.
    Proof.
      intro count. apply same. intros i among. rewrite member_of_first.
      assert (In i (range n)) as (j & <- & below)%in_range.
      { destruct among as [<- |]; auto using first_class. }
      now rewrite place_of.
    Qed.
  End Members.

  (** ** The rules *)

  Section Rules.
    Context {X : Type} (P : Distribution X).
    Implicit Types (F : Draws X -> R) (s t : Draws X).

    Lemma of_a_draw j {g : X -> R} : integrable P g -> averages_to P (fun s => g (s j)) (E P g).
    Proof. intro exists_. exact (average_swapped _ P 0 j _ _ (its_average exists_)). Qed.

    (** The first [m] draws may be any distinct ones. *)
    Lemma selected m (at_ : nat -> nat) F a :
      (forall i j, (i < j < m)%nat -> at_ i <> at_ j) -> looks_at_first m F ->
      averages_to P F a -> averages_to P (fun s => F (fun j => s (at_ j))) a.
    Proof.
      intros distinct looks f.
      enough (exists p : nat -> nat, (forall i j, p i = p j -> i = j) /\ Weighted.agree m p at_ /\
                averages_to P (fun s => F (fun j => s (p j))) a) as (p & _ & agree & moved).
      { apply (averages_equal moved); [intro s | easy].
        apply (proj1 (Weighted.looks_iff m F) looks). intros j ?. now rewrite agree. }
      clear looks. induction m as [| m IH]; [now exists (fun j => j) |].
      destruct IH as (p & one_to_one & agree & moved); [intros; apply distinct; lia |].
      exists (fun j => swapped (p m) (at_ m) (fun k => k) (p j)). split; [| split].
      - intros i j same. apply one_to_one. revert same. unfold swapped.
        repeat case Nat.eqb_spec; congruence.
      - intros j below. unfold swapped. case Nat.eqb_spec; [now intros ->%one_to_one |].
        intro other. assert (j <> m) by congruence. rewrite agree by lia.
        case Nat.eqb_spec; [intros []%distinct; lia | easy].
      - exact (average_swapped _ P (p m) (at_ m) _ _ moved).
    Qed.

    (** Each is a position, and differs from all that follow it. *)
    Fixpoint apart n (positions : list class) : Prop :=
      match positions with
      | [] => True
      | i :: rest => In i (range n) /\ fold_right (fun j => and (i <> j)) True rest /\ apart n rest
      end.

    Lemma apart_places {n positions} : apart n positions -> NoDup (map (place n) positions).
    Proof.
      induction positions as [| i rest IH]; [constructor |].
      intros ((a & <- & ?)%in_range & others & later). constructor; [clear IH | auto].
      induction rest as [| j rest IH]; [easy |].
      destruct others as [differ others], later as ((b & <- & ?)%in_range & _ & later).
      intros [same | ?]; [rewrite !place_of in same; congruence | now apply IH].
    Qed.

    Theorem members n positions (g : Integrand X (length positions)) {a} :
      apart n positions -> averages_to P (drawn _ g) a ->
      averages_to P (fun s => drawn _ g (fun j => member (first n s) (nth j positions 0))) a.
    Proof.
      intro distinct. apply (selected (length positions) (fun j => place n (nth j positions 0))).
      - intros i j ? same. rewrite <- !(map_nth (place n)) in same.
        apply (NoDup_nth _ _) in same; rewrite ?map_length; [lia | | lia ..].
        now apply apart_places.
      - apply drawn_looks_at_first.
    Qed.

    Lemma independent_draws m : forall g : nat -> X -> R,
      (forall j, (j < m)%nat -> integrable P (g j)) ->
      averages_to P (fun s => fold_right Rmult 1 (map (fun j => g j (s j)) (seq 0 m)))
        (fold_right Rmult 1 (map (fun j => E P (g j)) (seq 0 m))).
    Proof.
      induction m as [| m IH]; intros g each; [apply (averages_constant 1) |].
      assert (head : integrable P (g O)) by (apply each; lia).
      assert (rest := IH (fun j => g (S j)) ltac:(intros; apply each; lia)).
      apply (averages_equal (independent 1 (of_a_draw 0 head) rest (fun _ _ => eq_refl)));
        intros; cbn [seq map fold_right]; now rewrite <- seq_shift, map_map.
    Qed.

    Theorem independent n (g : class -> X -> R) :
      (forall i, In i (range n) -> integrable P (g i)) ->
      averages_to P (fun s => product n (fun i => g i (member (first n s) i)))
        (product n (fun i => E P (g i))).
    Proof.
      intro each. refine (averages_equal (independent_draws (size n) (fun j => g (INR j)) _) _ _).
      - intros. apply each, in_range. eauto.
      - intro s. unfold product, range. rewrite map_map. f_equal. apply map_ext_in.
        intros j [_ ?]%in_seq. now rewrite member_of_first, place_of.
      - unfold product, range. now rewrite map_map.
    Qed.

    (** By Fubini's theorem, the first term has an average at some value of the others. *)
    Lemma term_of_sum {n} (g : X -> R) : is_count n ->
      integrable_sample P n (fun S => sum n (fun i => g (member S i))) -> integrable P g.
    Proof.
      intros count%size_positive whole%its_average%(average_in_turn _ P 1).
      destruct (mostly_somewhere _ (averaging P) _ (proj1 whole)) as [t at_t%its_average].
      pose (rest := fold_right Rplus 0 (map (fun j => g (t (j - 1)%nat)) (seq 1 (size n - 1)))).
      refine (proj1 (averages_equal (averages_minus at_t (averages_constant rest)) _ eq_refl)).
      intro s. unfold sum, range. fold (size n). replace (size n) with (S (size n - 1)) by lia.
      rewrite map_map. cbn [seq map fold_right]. rewrite member_of_first, place_of by easy.
      rewrite (map_ext_in _ (fun j => g (t (j - 1)%nat))).
      - fold rest. cbn. ring.
      - intros [| j] ?%in_seq; [lia |]. now rewrite member_of_first, place_of by lia.
    Qed.

    Theorem total {n} (g : X -> R) : is_count n ->
      let whole S := sum n (fun i => g (member S i)) in
      integrable_sample P n whole \/ integrable P g ->
      integrable P g /\ averages_to P (fun s => whole (first n s)) (n * E P g).
    Proof.
      intros count whole either.
      assert (term : integrable P g) by (destruct either; [now apply (term_of_sum g count) | easy]).
      split; [easy |].
      apply (averages_equal (averages_sum n (fun i _ => of_a_draw (place n i) term))); [easy |].
      destruct count as [m ->]. unfold sum. rewrite range_of. generalize (S m) O. clear.
      induction n as [| n IH]; intro; [cbn; ring |].
      rewrite S_INR. cbn [seq map fold_right]. rewrite IH. ring.
    Qed.

    (** Each of [a] and [b] is an instance or a sample, which takes so many draws. *)
    Section Exchange.
      Context {A B : Type} (m l : nat) (a : Draws X -> A) (b : Draws X -> B).
      Hypothesis a_looks : forall s t, a (joined m s t) = a s.
      Hypothesis b_looks : forall s t, b (joined l s t) = b s.
      Variable f : A -> B -> R.
      Let both s := f (a s) (b (later m s)).

      Lemma both_agree s t u : Weighted.agree m s t -> Weighted.agree l (later m s) u ->
        both s = f (a t) (b u).
      Proof.
        intros early late. unfold both. transitivity (f (a t) (b (later m s))).
        - now apply (proj1 (Weighted.looks_iff m (fun v => f (a v) _))); [intros ? ?; f_equal |].
        - now apply (proj1 (Weighted.looks_iff l (fun v => f _ (b v)))); [intros ? ?; f_equal |].
      Qed.

      Theorem exchange {low high} :
        finite P \/ measurable P both -> (forall x y, low <= f x y /\ f x y <= high) ->
        let exchanged t := average P (fun s => f (a s) (b t)) in
        has_average P exchanged /\
        averages_to P (fun t => average P (fun s => f (a t) (b s))) (average P exchanged).
      Proof.
        intros either bounded exchanged.
        assert (looks : looks_at_first (m + l) both).
        { intros s t. apply both_agree; intros i ?; apply (Weighted.joined_agrees _ s t); lia. }
        assert (has_average P both) as whole%its_average.
        { destruct either as [all_exist | ?]; [exact (finite_has_average all_exist _ _ looks) |].
          apply (average_dominated _ P _ (fun _ => abs low + abs high)); [easy | ..].
          - apply averages_constant.
          - intro s. specialize (bounded (a s) (b (later m s))). unfold both. each_case; lra. }
        assert (averages_to P exchanged (average P both)) as [? ->].
        { apply (averages_equal (in_turn m whole)); [intro t | easy].
          apply (f_equal (average P)), pointwise. intro s. unfold both.
          now rewrite a_looks, later_joined. }
        apply (selected (m + l) (fun j => if j <? m then l + j else j - m)%nat) in whole;
          [| intros i j ?; repeat case Nat.ltb_spec; lia | easy].
        split; [easy |]. apply (averages_equal (in_turn l whole)); [intro t | easy].
        apply (f_equal (average P)), pointwise. intro s.
        apply both_agree; intros i ?; unfold later, joined; repeat case Nat.ltb_spec;
          intros; try lia; f_equal; lia.
      Qed.
    End Exchange.
  End Rules.

  Lemma finite_integrable {X} {P : Distribution X} :
    finite P -> forall n f, integrable_sample P n f.
  Proof.
    intros all_exist n f. apply (finite_has_average all_exist (S (size n))). intros s t. f_equal.
    apply same. intros i _. apply (Weighted.joined_agrees _ s t).
    now apply Nat.lt_succ_r, (Nat.le_trans _ _ _ (place_at_most n i)), Nat.le_pred_l.
  Qed.
End Samples.
