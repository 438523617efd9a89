(** * Samples and random labels

    A statement that speaks of either uses this file beside [Spec.v]. *)

From Coq Require Import ClassicalEpsilon.
From Noiseproof Require Export Spec.
Export ListNotations.

(** ** Samples

    A sample of size [n] has a member for each class in [range n], and holds nothing else. *)

Record Sample (X : Type) (n : R) := {
  member : class -> X;
  no_other : forall i, ~ In i (range n) -> member i = member 0;
}.
Arguments member {X n}.

(** The sample of the first [n] draws. *)
Definition first {X} (n : R) (s : Draws X) : Sample X n.
Proof.
  exists (fun i => s (Z.to_nat (Int_part (ite (In i (range n)) i 0)))).
  abstract (intros; unfold ite; now repeat destruct excluded_middle_informative).
Defined.

(** The average over samples of [n] independent instances, and that it exists. *)
Definition E_sample {X} (P : Distribution X) n (f : Sample X n -> R) : R :=
  average P (fun s => f (first n s)).
Definition integrable_sample {X} (P : Distribution X) n (f : Sample X n -> R) : Prop :=
  has_average P (fun s => f (first n s)).

(** A [Measurable] function may also take samples, whose members are draws or fixed instances. *)
#[export] Instance random_sample X n : Random X (Sample X n) :=
  fun P F => forall i, is_random P (fun s => member (F s) i).

(** ** Random labels

    Each [chance] and [choice] of a claim is a label that comes with an instance, as a paper's
    distribution is one of pairs. Label [j] is a class below the count at place [j] of the list.
    Every combination of labels is there, whatever its chance. *)

Record Labelled (X : Type) (counts : list R) := {
  plain : X;
  label : nat -> class;
  label_in_range : forall j, In (label j) (range (nth j counts 1));
}.
Arguments plain {X counts}.
Arguments label {X counts}.

(** The chances of the classes 0 and 1 of a coin. *)
Definition coin (p : R) (k : class) : R := ite (k = 1) p (1 - p).
Definition are_chances (K : R) (w : class -> R) : Prop :=
  (forall k, In k (range K) -> w k >= 0) /\ sum K w = 1.

(** Label [j] of an instance [x] is [k] with the chance [w x k], given the plain instance, its
    earlier labels and all other instances. So in an average that looks at no more than those, the
    label may be summed out. Nothing is said of chances that are no distribution.

    This asks no more than is true of the joint law of a probability measure and measurable
    chances. There it is the chain rule, first for the size of [G], which shows that the sum has an
    average. [G] is measurable at each [k], as every combination of labels is an instance. *)
Definition has_chances {X counts} (P : Distribution (Labelled X counts)) (j : nat)
    (w : Labelled X counts -> class -> R) : Prop :=
  let K := nth j counts 1 in
  (forall x, are_chances K (w x)) ->
  forall (G : X -> list class -> Draws (Labelled X counts) -> class -> R) a,
    let G_at s := G (plain (s O)) (map (label (s O)) (seq 0 j)) (fun i => s (S i)) in
    averages_to P (fun s => G_at s (label (s O) j)) a ->
    averages_to P (fun s => sum K (fun k => w (s O) k * G_at s k)) a.
