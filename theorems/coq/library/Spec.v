(** * What the words of a statement mean

    An exported statement uses Coq's real numbers, this file and perhaps [Sampling.v].
    [Bridge.v] proves that every probability measure is a [Distribution]. *)

From Coq Require Export Reals List.
From Coq Require Import ClassicalEpsilon.
Open Scope R_scope.

(** ** Numbers

    In Coq every term has a value: [a / 0] is 0, and so is [ln a] unless [a] is positive.
    A statement therefore spells out that no such term is reached. *)

Definition ite (c : Prop) (a b : R) : R := if excluded_middle_informative c then a else b.
Definition ind (c : Prop) : R := ite c 1 0.
Definition abs (a : R) : R := ite (a >= 0) a (- a).
Definition sign (a : R) : R := ite (a > 0) 1 (ite (a < 0) (-1) 0).
Definition min (a b : R) : R := ite (a <= b) a b.
Definition max (a b : R) : R := ite (a >= b) a b.
Definition sigmoid (a : R) : R := 1 / (1 + exp (- a)).
Definition power (a b : R) : R := ite (a = 0) 0 (exp (b * ln a)).
Definition root (n : nat) (a : R) : R := power a (1 / INR n).
Definition sqrt (a : R) : R := root 2 a.

(** ** Classes

    A count [K] is one of 1, 2, 3, ..., and its classes are the numbers 0, ..., K - 1. *)

Notation class := R (only parsing).
Definition is_count (K : R) : Prop := exists n : nat, K = INR (S n).
Definition range (K : R) : list class := map INR (seq 0 (Z.to_nat (Int_part K))).
Definition sum (K : R) (f : class -> R) : R := fold_right Rplus 0 (map f (range K)).
Definition product (K : R) (f : class -> R) : R := fold_right Rmult 1 (map f (range K)).
Definition least (K : R) (f : class -> R) : R := fold_right min (f 0) (map f (range K)).
Definition greatest (K : R) (f : class -> R) : R := fold_right max (f 0) (map f (range K)).

(** ** Distributions

    Instances [s 0], [s 1], ... are drawn independently. A random number is a function of them. *)

Definition Draws (X : Type) : Type := nat -> X.

(** The first [n] draws of [s], and then those of [t]. *)
Definition joined {X} (n : nat) (s t : Draws X) : Draws X :=
  fun i => if (i <? n)%nat then s i else t (i - n)%nat.
Definition swapped {X} (i j : nat) (s : Draws X) : Draws X :=
  fun k => s (if (k =? i)%nat then j else if (k =? j)%nat then i else k).
Definition looks_at_first {X} (n : nat) (F : Draws X -> R) : Prop :=
  forall s t, F (joined n s t) = F s.

(** A distribution is given by its averages. The laws are those of Lebesgue's integral. *)
Record Distribution (X : Type) := {
  measurable : (Draws X -> R) -> Prop;
  has_average : (Draws X -> R) -> Prop;
  average : (Draws X -> R) -> R;
  averages_to F v := has_average F /\ average F = v;
  almost_surely (A : Draws X -> Prop) :=
    exists N, averages_to N 0 /\ forall s, 0 <= N s /\ (N s = 0 -> A s);

  average_missing : forall F, ~ has_average F -> average F = 0;
  average_constant : forall c, averages_to (fun _ => c) c;
  average_plus : forall F G a b,
    averages_to F a -> averages_to G b -> averages_to (fun s => F s + G s) (a + b);
  average_scaled : forall c F a, averages_to F a -> averages_to (fun s => c * F s) (c * a);
  average_positive : forall F a, averages_to F a -> almost_surely (fun s => 0 <= F s) -> 0 <= a;
  average_abs : forall F, has_average F -> has_average (fun s => abs (F s));
  average_dominated : forall F G,
    measurable F -> has_average G -> (forall s, abs (F s) <= G s) -> has_average F;

  (** The draws have one law, and are independent. The third is Fubini's theorem. *)
  average_swapped : forall i j F a, averages_to F a -> averages_to (fun s => F (swapped i j s)) a;
  average_independent : forall n F G a b, looks_at_first n F ->
    averages_to F a -> averages_to G b ->
    averages_to (fun s => F s * G (fun i => s (n + i)%nat)) (a * b);
  average_in_turn : forall n F a, averages_to F a ->
    almost_surely (fun t => has_average (fun s => F (joined n s t))) /\
    averages_to (fun t => average (fun s => F (joined n s t))) a;

  measurable_constant : forall c, measurable (fun _ => c);
  measurable_plus : forall F G, measurable F -> measurable G -> measurable (fun s => F s + G s);
  measurable_times : forall F G, measurable F -> measurable G -> measurable (fun s => F s * G s);
  measurable_increasing : forall g F, (forall a b, 0 < a <= b -> g a <= g b) ->
    measurable F -> measurable (fun s => ite (0 < F s) (g (F s)) 0);
  measurable_later : forall n F,
    measurable F -> measurable (fun s => F (fun i => s (n + i)%nat));
  measurable_average : forall n F,
    measurable F -> measurable (fun t => average (fun s => F (joined n s t)));
}.
Arguments measurable {X}.
Arguments has_average {X}.
Arguments average {X}.
Arguments averages_to {X}.
Arguments almost_surely {X}.

(** A function of [n] instances, and its value at the first [n] draws. *)
Fixpoint Integrand (X : Type) (n : nat) : Type :=
  match n with O => R | S m => X -> Integrand X m end.
Fixpoint drawn {X} (n : nat) : Integrand X n -> Draws X -> R :=
  match n with
  | O => fun c _ => c
  | S m => fun f s => drawn m (f (s O)) (fun i => s (S i))
  end.

(** The average over [n] independent instances, and that it exists. Then the same for one. *)
Definition E_joint {X} (P : Distribution X) n (f : Integrand X n) : R := average P (drawn n f).
Definition integrable_joint {X} (P : Distribution X) n (f : Integrand X n) : Prop :=
  has_average P (drawn n f).
Definition E {X} (P : Distribution X) (f : X -> R) : R := E_joint P 1 f.
Definition integrable {X} (P : Distribution X) (f : X -> R) : Prop := integrable_joint P 1 f.

(** Finitely many instances have all the weight. Then every average exists. *)
Definition finite {X} (P : Distribution X) : Prop :=
  (forall F, (has_average P F <-> exists n, looks_at_first n F) /\
             (measurable P F <-> exists n, looks_at_first n F)) /\
  exists atoms : list (R * X),
    forall f, E P f = fold_right (fun atom rest => fst atom * f (snd atom) + rest) 0 atoms.

(** A function of instances and numbers is [Measurable] if its value is, at any draws, fixed
    instances and measurable numbers. *)
Class Random (X A : Type) := is_random : Distribution X -> (Draws X -> A) -> Prop.
#[export] Instance random_number X : Random X R := measurable.
#[export] Instance random_instance X : Random X X :=
  fun _ F => (exists i, F = fun s => s i) \/ (exists x, F = fun _ => x).
#[export] Instance random_function X A B `(Random X A) `(Random X B) : Random X (A -> B) :=
  fun P F => forall a, is_random P a -> is_random P (fun s => F s (a s)).
Definition Measurable {X A} `{Random X A} (P : Distribution X) (f : A) : Prop :=
  is_random P (fun _ => f).
