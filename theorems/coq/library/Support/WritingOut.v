(** * A fixed number of classes, taken in turn *)

From Noiseproof.Support Require Export Averages.

(** The classes 0, 1, ... in order, with brackets. *)
Inductive Grouping := One (k : Z) | Two (first second : Grouping).

Module WriteOut.

Fixpoint classes (g : Grouping) : list Z :=
  match g with One k => [k] | Two a b => classes a ++ classes b end.

Definition lists (n : positive) (g : Grouping) : Prop :=
  classes g = map Z.of_nat (seq 0 (Pos.to_nat n)).

Lemma range_listed {n g} : lists n g -> range (IZR (Zpos n)) = map IZR (classes g).
Proof. intros ->. now rewrite range_fixed, map_map. Qed.

Section Grouped.
  Context {A : Type} (op : A -> A -> A) (f : class -> A).

  Fixpoint grouped (g : Grouping) : A :=
    match g with One k => f (IZR k) | Two a b => op (grouped a) (grouped b) end.

  Lemma regrouped g : (forall a b c, op a (op b c) = op (op a b) c) ->
    forall last, fold_right op last (map f (map IZR (classes g))) = op (grouped g) last.
  Proof.
    intro associative. induction g as [| a IHa b IHb]; intro last; [reflexivity |].
    cbn [classes grouped]. now rewrite !map_app, fold_right_app, IHb, IHa.
  Qed.
End Grouped.

Section Reductions.
  Variables (n : positive) (g : Grouping) (listed : lists n g).
  Let K := IZR (Zpos n).

  Lemma total f : sum K f = grouped Rplus f g.
  Proof. unfold sum, K. rewrite (range_listed listed), regrouped; intros; ring. Qed.

  Lemma multiplied f : product K f = grouped Rmult f g.
  Proof. unfold product, K. rewrite (range_listed listed), regrouped; intros; ring. Qed.

  Lemma first_listed : In 0%Z (classes g).
  Proof. rewrite listed. apply (in_map Z.of_nat _ O), in_seq. lia. Qed.

  Lemma extreme op f : (forall a b c, op a (op b c) = op (op a b) c) ->
    (forall a b, op a b = op b a) -> (forall a : R, op a a = a) ->
    fold_right op (f 0) (map f (range K)) = grouped op f g.
  Proof.
    intros associative commutative idempotent. unfold K.
    rewrite (range_listed listed), regrouped by easy.
    generalize first_listed. clear listed. induction g as [k | a IHa b IHb]; cbn [classes grouped].
    - now intros [-> | []].
    - intros [early%IHa | late%IHb]%in_app_or.
      + now rewrite (commutative (grouped op f a)), <- associative, early.
      + now rewrite <- associative, late.
  Qed.

  Lemma minimum f : least K f = grouped min f g.
  Proof. apply extreme; intros; each_case; lra. Qed.

  Lemma maximum f : greatest K f = grouped max f g.
  Proof. apply extreme; intros; each_case; lra. Qed.

  Lemma every (A : class -> Prop) : (forall k, In k (range K) -> A k) = grouped and A g.
  Proof.
    unfold K. rewrite (range_listed listed). apply equivalent. rewrite <- Forall_forall.
    clear listed.
    induction g as [k | a IHa b IHb]; cbn [classes grouped].
    - split; [apply Forall_inv | now repeat constructor].
    - rewrite map_app, Forall_app. tauto.
  Qed.

  Lemma some (A : class -> Prop) : (exists k, In k (range K) /\ A k) = grouped or A g.
  Proof.
    unfold K. rewrite (range_listed listed). apply equivalent. rewrite <- Exists_exists.
    clear listed.
    induction g as [k | a IHa b IHb]; cbn [classes grouped map].
    - rewrite Exists_cons, Exists_nil. tauto.
    - rewrite map_app, Exists_app. tauto.
  Qed.
End Reductions.

(** [f chosen], by which class is chosen. The last needs no test. *)
Fixpoint by_class (f : class -> R) (chosen : class) (l : list class) : R :=
  match l with
  | [] => 0
  | [last] => f last
  | k :: rest => ite (chosen = k) (f k) (by_class f chosen rest)
  end.

Lemma chosen_class f {chosen} n :
  In chosen (range (IZR (Zpos n))) -> f chosen = by_class f chosen (numerals n).
Proof.
  rewrite range_fixed. induction (numerals n) as [| k [| j rest] IH];
    [easy | now intros [-> | []] |].
  change (by_class f chosen (k :: j :: rest))
    with (ite (chosen = k) (f k) (by_class f chosen (j :: rest))).
  intro among. each_case; [congruence | apply IH]. destruct among; [congruence | easy].
Qed.

Lemma is_true {A : Prop} : A -> A = True.
Proof. intro. now apply equivalent. Qed.

Lemma is_false {A : Prop} : ~ A -> A = False.
Proof. intro. apply equivalent. tauto. Qed.

Lemma taken {c : Prop} a b : c = True -> ite c a b = a.
Proof. intros ->. now apply ite_true. Qed.

Lemma passed {c : Prop} a b : c = False -> ite c a b = b.
Proof. intros ->. now apply ite_false. Qed.

End WriteOut.
