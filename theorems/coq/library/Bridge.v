(** * Every probability measure is a distribution

    A statement speaks of any [Spec.Distribution]. This file builds one from any probability measure
    of mathcomp-analysis, and shows that the words of [Spec] then mean what they do in measure
    theory. The proofs are in the folder [Measure].

    A [probability T] is a measure on [T] of total mass 1, and [real] is Coq's [R] with its Borel
    sets. [a%:E] is the number [a] as an extended real, and [\int] is Lebesgue's integral. *)

From Coq Require Import Rdefinitions.
From Noiseproof Require Import Measure.Prelude Measure.Probability Measure.Draws Measure.Finitary.
From Noiseproof Require Import Measure.Average Measure.Independence.
From Noiseproof Require Import Measure.Integrands Measure.Signatures.
Import (hints) Spec.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.
Local Open Scope ereal_scope.

Section Bridge.
Context {d} {T : measurableType d} (mu : probability T).

(** A random number is measurable if it is a measurable function of finitely many draws. Its average
    is its integral over those draws, under the product of as many copies of [mu]. *)
Definition lebesgue : Spec.Distribution T := {|
  Spec.measurable := fun F : Spec.Draws T -> real => finitary F;
  Spec.has_average := has_average mu;
  Spec.average := average mu;

  Spec.average_missing := @average_missing _ T mu;
  Spec.average_constant := @average_constant _ T mu;
  Spec.average_plus := @average_plus _ T mu;
  Spec.average_scaled := @average_scaled _ T mu;
  Spec.average_positive := @average_positive _ T mu;
  Spec.average_abs := @average_abs _ T mu;
  Spec.average_dominated := @average_dominated _ T mu;

  Spec.average_swapped := @average_swapped _ T mu;
  Spec.average_independent := @average_independent _ T mu;
  Spec.average_in_turn := @average_in_turn _ T mu;

  Spec.measurable_constant := fun c : real => finitary_constant T c;
  Spec.measurable_plus := @finitary_plus _ T;
  Spec.measurable_times := @finitary_times _ T;
  Spec.measurable_increasing := @finitary_increasing _ T;
  Spec.measurable_later := @finitary_later _ T;
  Spec.measurable_average := @finitary_average _ T mu;
|}.

(** ** One instance *)

Theorem integrable_lebesgue (f : T -> real) :
  Spec.integrable lebesgue f <-> mu.-integrable setT (EFin \o f).
Proof. exact: has_average_one. Qed.

Theorem E_lebesgue (f : T -> real) :
  Spec.integrable lebesgue f -> (Spec.E lebesgue f)%:E = \int[mu]_x (f x)%:E.
Proof. exact: average_one. Qed.

(** ** Two instances *)

(** mathcomp's product measure, which asks for a proof that [mu] is sigma-finite. *)
Local Notation mu2 := (product_measure1 mu (probability_sigma_finite mu)).

Theorem integrable_pair_lebesgue (f : T -> T -> real) :
  Spec.integrable_joint lebesgue 2 f <-> mu2.-integrable setT (fun p => (f p.1 p.2)%:E).
Proof. exact: has_average_two. Qed.

Theorem E_pair_lebesgue (f : T -> T -> real) :
  Spec.integrable_joint lebesgue 2 f -> (Spec.E_joint lebesgue 2 f)%:E = \int[mu2]_p (f p.1 p.2)%:E.
Proof. exact: average_two. Qed.

(** ** Any number of instances

    [iterated mu n g f] is [\int[mu]_x1 ... \int[mu]_xn (g (f x1 ... xn))%:E]. The sequences of
    draws carry the smallest sigma-algebra in which each draw is measurable. *)

Theorem integrable_joint_lebesgue n (f : Spec.Integrand T n) :
  Spec.integrable_joint lebesgue n f <->
  measurable_fun setT (Spec.drawn n f : Spec.Draws T -> real) /\
  iterated mu n (fun a => `|a|)%R f < +oo.
Proof. exact: has_average_drawn. Qed.

Theorem E_joint_lebesgue n (f : Spec.Integrand T n) :
  Spec.integrable_joint lebesgue n f ->
  (Spec.E_joint lebesgue n f)%:E =
  iterated mu n (fun a => Num.max a 0)%R f - iterated mu n (fun a => Num.max (- a) 0)%R f.
Proof. exact: average_drawn. Qed.

(** ** Measurable functions

    [Curried T ks] is the type of the real functions whose arguments have the kinds [ks], each
    [an_instance] or [a_number]. Such a function is [jointly_measurable] if it is measurable on the
    product of the spaces of its arguments. The corollaries write out the common cases. *)

Theorem Measurable_lebesgue k ks (f : Curried T (k :: ks)) :
  jointly_measurable ks f -> @Spec.Measurable T _ (random_curried T (k :: ks)) lebesgue f.
Proof. exact: jointly_measurable_Measurable. Qed.

Corollary Measurable_instance (f : T -> real) :
  measurable_fun setT f -> Spec.Measurable lebesgue (f : T -> R).
Proof. exact: (Measurable_lebesgue an_instance [::]). Qed.

Corollary Measurable_number (f : real -> real) :
  measurable_fun setT f -> Spec.Measurable lebesgue (f : R -> R).
Proof. exact: (Measurable_lebesgue a_number [::]). Qed.

Corollary Measurable_two_instances (f : T -> T -> real) :
  measurable_fun setT (fun p => f p.1 p.2) -> Spec.Measurable lebesgue (f : T -> T -> R).
Proof. exact: (Measurable_lebesgue an_instance [:: an_instance]). Qed.

Corollary Measurable_number_instance (f : real -> T -> real) :
  measurable_fun setT (fun p => f p.1 p.2) -> Spec.Measurable lebesgue (f : R -> T -> R).
Proof. exact: (Measurable_lebesgue a_number [:: an_instance]). Qed.

Corollary Measurable_two_numbers (f : real -> real -> real) :
  measurable_fun setT (fun p => f p.1 p.2) -> Spec.Measurable lebesgue (f : R -> R -> R).
Proof. exact: (Measurable_lebesgue a_number [:: a_number]). Qed.

End Bridge.
