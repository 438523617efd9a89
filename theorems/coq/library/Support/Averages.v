(** * What follows from the laws of a distribution *)

From Noiseproof.Support Require Export Classes.

(** The draws after some swaps, the first of the list first. *)
Fixpoint permuted {X} (swaps : list (nat * nat)) (s : Draws X) : Draws X :=
  match swaps with [] => s | (i, j) :: rest => permuted rest (swapped i j s) end.

Lemma swapped_twice {X} i j (s : Draws X) : swapped i j (swapped i j s) = s.
Proof.
  apply pointwise. intro k. unfold swapped. f_equal.
  destruct (Nat.eqb_spec k i), (Nat.eqb_spec k j); repeat case Nat.eqb_spec; congruence.
Qed.

Definition later {X} (m : nat) (s : Draws X) : Draws X := fun i => s (m + i)%nat.

Lemma later_joined {X} m (s t : Draws X) : later m (joined m s t) = t.
Proof.
  apply pointwise. intro i. unfold later, joined. case Nat.ltb_spec; intro; [lia | f_equal; lia].
Qed.

Section Averages.
  Context {X : Type} {P : Distribution X}.
  Implicit Types (F G : Draws X -> R) (A B : Draws X -> Prop).

  Lemma its_average {F} : has_average P F -> averages_to P F (average P F).
  Proof. now split. Qed.

  Lemma averages_equal {F G a b} :
    averages_to P F a -> (forall s, F s = G s) -> a = b -> averages_to P G b.
  Proof. now intros H <-%pointwise <-. Qed.

  Lemma averages_constant c : averages_to P (fun _ => c) c.
  Proof. apply average_constant. Qed.

  Lemma averages_plus {F G a b} :
    averages_to P F a -> averages_to P G b -> averages_to P (fun s => F s + G s) (a + b).
  Proof. apply average_plus. Qed.

  Lemma averages_scaled c {F a} : averages_to P F a -> averages_to P (fun s => c * F s) (c * a).
  Proof. apply average_scaled. Qed.

  Lemma averages_minus {F G a b} :
    averages_to P F a -> averages_to P G b -> averages_to P (fun s => F s - G s) (a - b).
  Proof.
    intros f g. apply (averages_equal (averages_plus f (averages_scaled (-1) g))); intros; ring.
  Qed.

  Lemma averages_sum K {F : class -> Draws X -> R} {a} :
    (forall k, In k (range K) -> averages_to P (F k) (a k)) ->
    averages_to P (fun s => sum K (fun k => F k s)) (sum K a).
  Proof.
    unfold sum. induction (range K); intro each; cbn [map fold_right].
    - apply averages_constant.
    - apply averages_plus; auto with datatypes.
  Qed.

  Lemma constant_averages_to {c a} : averages_to P (fun _ => c) a -> c = a.
  Proof. intros [_ <-]. symmetry. apply averages_constant. Qed.

  (** ** Almost surely *)

  Lemma surely {A} : (forall s, A s) -> almost_surely P A.
  Proof. exists (fun _ => 0). split; [apply averages_constant | auto with real]. Qed.

  Lemma almost_surely_both {A B} (C : Draws X -> Prop) :
    almost_surely P A -> almost_surely P B -> (forall s, A s -> B s -> C s) -> almost_surely P C.
  Proof.
    intros (M & m & a) (N & n & b) c. exists (fun s => M s + N s). split.
    - apply (averages_equal (averages_plus m n)); intros; ring.
    - intro s. destruct (a s) as [? a'], (b s) as [? b'].
      split; [| intro; apply c; [apply a' | apply b']]; lra.
  Qed.

  Lemma almost_surely_weaken {A} B :
    almost_surely P A -> (forall s, A s -> B s) -> almost_surely P B.
  Proof. intros a b. apply (almost_surely_both B a a). auto. Qed.

  Lemma averages_ordered {F G a b} :
    averages_to P F a -> averages_to P G b -> almost_surely P (fun s => F s <= G s) -> a <= b.
  Proof.
    intros f g below. enough (0 <= b - a) by lra.
    apply (average_positive _ _ _ _ (averages_minus g f)), (almost_surely_weaken _ below).
    intros. lra.
  Qed.

  Lemma almost_surely_zero {F} :
    averages_to P F 0 -> almost_surely P (fun s => 0 <= F s) -> almost_surely P (fun s => F s = 0).
  Proof.
    intros f positive. pose proof (its_average (average_abs _ _ _ (proj1 f))) as size.
    exists (fun s => abs (F s)). split; [| intro; each_case; lra].
    apply (averages_equal size); [easy |].
    apply Rle_antisym; [apply (averages_ordered size f) | apply (averages_ordered f size)];
      apply (almost_surely_weaken _ positive); intros; each_case; lra.
  Qed.

  (** ** The order of the draws does not matter *)

  Lemma averages_permuted swaps F a :
    averages_to P (fun s => F (permuted swaps s)) a <-> averages_to P F a.
  Proof.
    induction swaps as [| [i j] rest <-]; [reflexivity |]. split.
    - intro H. apply (averages_equal (average_swapped _ _ i j _ _ H)); [| easy].
      intro. cbn. now rewrite swapped_twice.
    - apply (average_swapped _ _ i j (fun s => F (permuted rest s))).
  Qed.

  Lemma has_average_permuted swaps F :
    has_average P (fun s => F (permuted swaps s)) = has_average P F.
  Proof.
    apply equivalent. split; intros H%its_average.
    - apply (averages_permuted swaps F) in H. apply H.
    - apply <- (averages_permuted swaps F) in H. apply H.
  Qed.

  Lemma average_permuted swaps F : average P (fun s => F (permuted swaps s)) = average P F.
  Proof.
    destruct (classic (has_average P F)) as [H%its_average | missing].
    - apply <- (averages_permuted swaps F) in H. apply H.
    - rewrite !average_missing; [| | rewrite has_average_permuted]; easy.
  Qed.

  (** ** Where every average exists *)

  Lemma finite_has_average (all_exist : finite P) n F : looks_at_first n F -> has_average P F.
  Proof. intro. apply (proj1 all_exist). now exists n. Qed.

  Lemma drawn_looks_at_first n (f : Integrand X n) : looks_at_first n (drawn n f).
  Proof.
    induction n as [| n IH]; intros s t; [reflexivity |].
    apply (IH (f (s O)) (fun i => s (S i)) t).
  Qed.

  Lemma finite_integrable (all_exist : finite P) n f : integrable_joint P n f.
  Proof. apply (finite_has_average all_exist n), drawn_looks_at_first. Qed.
End Averages.
