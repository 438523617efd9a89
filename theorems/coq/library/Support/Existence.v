(** * An average exists if its integrand is measurable and not too large *)

From Noiseproof.Support Require Export Samples.

Inductive Size := Bounded | Dominated.

Module Size.
Section Laws.
  Context {X : Type} (P : Distribution X).
  Implicit Types F G H : Draws X -> R.

  (** [F] is within a constant, or within a function that has an average. *)
  Definition is (size : Size) F : Prop := exists G,
    match size with Bounded => exists c, G = fun _ => c | Dominated => has_average P G end /\
    forall s, Rabs (F s) <= G s.

  Lemma abs_is_Rabs a : abs a = Rabs a.
  Proof. each_case; split_Rabs; lra. Qed.

  Theorem suffices {F} : measurable P F -> is Dominated F -> has_average P F.
  Proof.
    intros f (G & g & within). apply (average_dominated _ P F G f g). intro.
    now rewrite abs_is_Rabs.
  Qed.

  Lemma of_average {F a} : averages_to P F a -> is Dominated F.
  Proof.
    intros [f _]. exists (fun s => abs (F s)).
    split; [now apply average_abs | intro; rewrite abs_is_Rabs; lra].
  Qed.

  Lemma between size {F low high} : (forall s, low <= F s <= high) -> is size F.
  Proof.
    intro within. exists (fun _ => Rabs low + Rabs high). split.
    - destruct size; [eauto | apply averages_constant].
    - intro s. specialize (within s). split_Rabs; lra.
  Qed.

  Lemma constant size c : is size (fun _ => c).
  Proof. apply (between size (low := c) (high := c)). intro. lra. Qed.

  Lemma of_bounded {F} : is Bounded F -> is Dominated F.
  Proof.
    intros (G & [c ->] & within). exists (fun _ => c). split; [apply averages_constant | easy].
  Qed.

  Lemma of_class size {K F} : is_count K -> (forall s, In (F s) (range K)) -> is size F.
  Proof.
    intros count among. apply (between size (low := 0) (high := K)). intro s.
    pose proof (class_in_range count (among s)). lra.
  Qed.

  Lemma indicator size (A : Draws X -> Prop) : is size (fun s => ind (A s)).
  Proof. apply (between size (low := 0) (high := 1)). intro. each_case; lra. Qed.

  Lemma of_sign size F : is size (fun s => sign (F s)).
  Proof. apply (between size (low := -1) (high := 1)). intro. each_case; lra. Qed.

  Lemma of_sigmoid size F : is size (fun s => sigmoid (F s)).
  Proof.
    apply (between size (low := 0) (high := 1)). intro s. pose proof (exp_pos (- F s)).
    assert (sigmoid (F s) * (1 + exp (- F s)) = 1) by (unfold sigmoid; field; lra). nra.
  Qed.

  Lemma no_larger {size F G} H : is size F -> is size G ->
    (forall s, Rabs (H s) <= Rabs (F s) + Rabs (G s)) -> is size H.
  Proof.
    intros (M & m & f) (N & n & g) within. exists (fun s => M s + N s). split.
    - destruct size; [destruct m as [? ->], n as [? ->]; eauto |].
      apply (averages_plus (its_average m) (its_average n)).
    - intro s. specialize (f s). specialize (g s). specialize (within s). lra.
  Qed.

  Lemma within {F G} : is Dominated G -> (forall s, - G s <= F s <= G s) -> is Dominated F.
  Proof.
    intros g inside. apply (no_larger F g g). intro s. specialize (inside s). split_Rabs; lra.
  Qed.

  Section Operations.
    Context {size F G} (f : is size F) (g : is size G).
    Local Ltac by_parts g := apply (no_larger _ f g); intro; each_case; split_Rabs; lra.

    Lemma plus : is size (fun s => F s + G s). Proof. by_parts g. Qed.
    Lemma minus : is size (fun s => F s - G s). Proof. by_parts g. Qed.
    Lemma opposite : is size (fun s => - F s). Proof. by_parts f. Qed.
    Lemma absolute : is size (fun s => abs (F s)). Proof. by_parts f. Qed.
    Lemma smaller : is size (fun s => min (F s) (G s)). Proof. by_parts g. Qed.
    Lemma larger : is size (fun s => max (F s) (G s)). Proof. by_parts g. Qed.
    Lemma cases (A : Draws X -> Prop) : is size (fun s => ite (A s) (F s) (G s)).
    Proof. by_parts g. Qed.
  End Operations.

  Lemma times {size F G} : is Bounded F -> is size G -> is size (fun s => F s * G s).
  Proof.
    intros (M & [c ->] & f) (N & n & g). exists (fun s => c * N s). split.
    - destruct size; [destruct n as [? ->]; eauto | apply (averages_scaled c (its_average n))].
    - intro s. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos.
  Qed.

  Lemma times_right {size F G} : is size F -> is Bounded G -> is size (fun s => F s * G s).
  Proof. intros f g. rewrite (pointwise (fun s => Rmult_comm (F s) (G s))). now apply times. Qed.

  Lemma over {size F} c : is size F -> is size (fun s => F s / c).
  Proof. intro f. apply (times_right f (constant Bounded (/ c))). Qed.

  Lemma raised n {F} : is Bounded F -> is Bounded (fun s => F s ^ n).
  Proof. intro f. induction n; [apply (constant _ 1) | now apply times]. Qed.

  Section Classes.
    Context {K} (count : is_count K) {F : class -> Draws X -> R}.
    Hypothesis each : forall k, In k (range K) -> is Dominated (F k).

    Lemma folded (op : R -> R -> R) G :
      (forall F G, is Dominated F -> is Dominated G -> is Dominated (fun s => op (F s) (G s))) ->
      is Dominated G ->
      is Dominated (fun s => fold_right op (G s) (map (fun k => F k s) (range K))).
    Proof. intros keeps g. clear count. induction (range K); cbn; auto with datatypes. Qed.

    Lemma total : is Dominated (fun s => sum K (fun k => F k s)).
    Proof using count each. apply (folded Rplus _ (@plus _) (constant _ 0)). Qed.
    Lemma minimum : is Dominated (fun s => least K (fun k => F k s)).
    Proof. apply (folded min _ (@smaller _) (each 0 (first_class count))). Qed.
    Lemma maximum : is Dominated (fun s => greatest K (fun k => F k s)).
    Proof. apply (folded max _ (@larger _) (each 0 (first_class count))). Qed.
  End Classes.
End Laws.
End Size.

(** Proves that some averages exist, under any quantifiers and conditions. *)
Ltac all_exist is_finite :=
  repeat lazymatch goal with
  | |- True => exact I
  | |- _ /\ _ => split
  | |- forall _, _ => intro
  | |- integrable_sample _ _ _ => apply (Samples.finite_integrable is_finite)
  | |- _ => apply (finite_integrable is_finite)
  end.
