(** * A witness, and statements about it as data

    The plain instances are the numbers 0, 1, ... of the atoms, and any later number behaves as the
    last atom. Each has a label for every draw of the claim, if there are any. In the data of a
    statement, each function is replaced by its table or formula. *)

From Coq Require Import QArith Qreals Bool.
From Noiseproof.Support Require Export Labels Formulas Residues.
Local Open Scope R_scope.

(** Terms with binders. A variable holds a number, a class, or the number of an atom. Samples are
    counted apart, as rows. A row has a list of features at each position: the atom of that member,
    and then its labels. An instance whose labels are looked at is a row too. *)
Module Term.
  Inductive Reduction := Sum | Product | Least | Greatest.
  Inductive Range := Reals | Instances | Classes (count : positive).
  Inductive Rows := WithLabels | Samples (size : positive).

  Inductive Number :=
  | Whole (z : Z)
  | Var (i : nat)  (** The innermost is 0. *)
  | Let (a body : Number)
  | Add (a b : Number)
  | Sub (a b : Number)
  | Mul (a b : Number)
  | Div (a b : Number)
  | Min (a b : Number)
  | Max (a b : Number)
  | Power (a b : Number)
  | Neg (a : Number)
  | Exp (a : Number)
  | Ln (a : Number)
  | Pow (a : Number) (n : nat)
  | Root (n : nat) (a : Number)
  | If (c : Condition) (a b : Number)
  | Over (r : Reduction) (count : positive) (body : Number)
  | Mean (draws : nat) (body : Number)
  | SampleMean (size : positive) (body : Number)
  | Member (row : nat) (position : Number) (feature : nat)
  | Pass (row : nat) (body : Number)  (** As [Let], for a row. *)
  with Condition :=
  | Less (a b : Number)
  | AtMost (a b : Number)
  | Equal (a b : Number)
  | Unequal (a b : Number)
  | AtLeast (a b : Number)
  | Greater (a b : Number)
  | Top
  | Bottom
  | Not (c : Condition)
  | And (c d : Condition)
  | Or (c d : Condition)
  | Implies (c d : Condition)
  | Iff (c d : Condition)
  | All (r : Range) (body : Condition)
  | Any (r : Range) (body : Condition)
  | AllRows (r : Rows) (body : Condition)
  | AnyRow (r : Rows) (body : Condition).

  (** The chances of a label, with its instance as the only row. [Pick] binds the outcome. *)
  Inductive Law := Toss (chance : Number) | Pick (count : positive) (chance : Number).

  (** A count is given as the value of its name. *)
  Definition count (numeral : Number) : positive :=
    match numeral with Whole z => Z.to_pos z | _ => 1 end.

  Scheme Number_mutual := Induction for Number Sort Prop
    with Condition_mutual := Induction for Condition Sort Prop.
  Combined Scheme term_induction from Number_mutual, Condition_mutual.
End Term.

Module Witness.
  Import Term.

  (** ** The witness *)

  Definition fraction (numerator : Z) (denominator : positive) : Q := numerator # denominator.

  (** The value beside [key]. *)
  Fixpoint lookup (key : R) (table : list (R * R)) : R :=
    match table with [] => 0 | (k, v) :: rest => ite (key = k) v (lookup key rest) end.

  Section Weights.
    Variable weights : list Q.

    Definition atom (x : nat) : R := IZR (Z.of_nat (Nat.min x (pred (length weights)))).
    Definition atoms : list nat := seq 0 (length weights).
    Definition with_weights : list (R * nat) := map (fun x => (Q2R (nth x weights 0%Q), x)) atoms.
    Definition is_distribution : bool :=
      let each := map (fun x => nth x weights 0%Q) atoms in
      forallb (Qle_bool 0) each && Qeq_bool (fold_right (fun p q => Qred (p + q)) 0%Q each) 1.

    Hypothesis valid : is_distribution = true.

    Lemma has_weights : are_weights with_weights.
    Proof.
      apply andb_prop in valid as [signs total%Qeq_bool_eq%Qeq_eqR]. unfold with_weights. split.
      - rewrite forallb_forall, <- Forall_forall, Forall_map in signs. rewrite Forall_map.
        eapply Forall_impl, signs. cbn. intros x sign%Qle_bool_iff%Qle_Rle. lra.
      - rewrite <- RMicromega.Q2R_1, <- total. clear. induction atoms as [| x l IH]; cbn -[Qred].
        + lra.
        + now rewrite Enclosure.Q2R_red, Q2R_plus, IH.
    Qed.

    Lemma some_weight : (0 < length weights)%nat.
    Proof. revert valid. unfold is_distribution, atoms. destruct weights; [easy | cbn; lia]. Qed.

    Lemma atom_of x : In x atoms -> atom x = IZR (Z.of_nat x).
    Proof. intros below%in_seq. unfold atom. do 2 f_equal. lia. Qed.

    Lemma behaves_as_atom x : exists y, In y atoms /\ atom x = IZR (Z.of_nat y).
    Proof. pose proof some_weight. eexists. split; [apply in_seq | reflexivity]. lia. Qed.
  End Weights.

  (** ** What a term means *)

  Definition Row : Type := class -> list R.
  Definition no_row : Row := fun _ => [].

  Fixpoint integrand {X} (held : X -> R) n (body : list R -> R) (values : list R) : Integrand X n :=
    match n with
    | O => body values
    | S m => fun x => integrand held m body (held x :: values)
    end.

  Section Meaning.
    Variables (weights : list Q) (counts : list R).
    Notation Instance := (Labelled nat counts).

    Definition atom_at (x : Instance) : R := atom weights (plain x).
    Definition features (labels : nat) (x : Instance) := atom_at x :: map (label x) (seq 0 labels).
    Definition seen : Instance -> list R := features (length counts).
    Definition row_of {n} (S : Sample Instance n) : Row := fun i => seen (member S i).

    Definition reduction (r : Reduction) : R -> (class -> R) -> R :=
      match r with Sum => sum | Product => product | Least => least | Greatest => greatest end.
    Definition for_all (r : Range) (A : R -> Prop) : Prop :=
      match r with
      | Reals => forall t, A t
      | Instances => forall x, A (atom_at x)
      | Classes K => forall k, In k (range (IZR (Zpos K))) -> A k
      end.
    Definition for_some (r : Range) (A : R -> Prop) : Prop :=
      match r with
      | Reals => exists t, A t
      | Instances => exists x, A (atom_at x)
      | Classes K => exists k, In k (range (IZR (Zpos K))) /\ A k
      end.
    Definition for_all_rows (r : Rows) (A : Row -> Prop) : Prop :=
      match r with
      | WithLabels => forall x, A (fun _ => seen x)
      | Samples n => forall S : Sample Instance (IZR (Zpos n)), A (row_of S)
      end.
    Definition for_some_row (r : Rows) (A : Row -> Prop) : Prop :=
      match r with
      | WithLabels => exists x, A (fun _ => seen x)
      | Samples n => exists S : Sample Instance (IZR (Zpos n)), A (row_of S)
      end.

    Variable P : Distribution Instance.

    Fixpoint value (rows : list Row) (values : list R) (e : Number) {struct e} : R :=
      match e with
      | Whole z => IZR z
      | Var i => nth i values 0
      | Let a body => value rows (value rows values a :: values) body
      | Add a b => value rows values a + value rows values b
      | Sub a b => value rows values a - value rows values b
      | Mul a b => value rows values a * value rows values b
      | Div a b => value rows values a / value rows values b
      | Min a b => min (value rows values a) (value rows values b)
      | Max a b => max (value rows values a) (value rows values b)
      | Power a b => power (value rows values a) (value rows values b)
      | Neg a => - value rows values a
      | Exp a => exp (value rows values a)
      | Ln a => ln (value rows values a)
      | Pow a n => value rows values a ^ n
      | Root n a => root n (value rows values a)
      | If c a b => ite (holds rows values c) (value rows values a) (value rows values b)
      | Over r K body => reduction r (IZR (Zpos K)) (fun k => value rows (k :: values) body)
      | Mean n body =>
          E_joint P n (integrand atom_at n (fun inner => value rows inner body) values)
      | SampleMean n body =>
          E_sample P (IZR (Zpos n)) (fun S => value (row_of S :: rows) values body)
      | Member r i j => nth j (nth r rows no_row (value rows values i)) 0
      | Pass r body => value (nth r rows no_row :: rows) values body
      end
    with holds (rows : list Row) (values : list R) (c : Condition) {struct c} : Prop :=
      match c with
      | Less a b => value rows values a < value rows values b
      | AtMost a b => value rows values a <= value rows values b
      | Equal a b => value rows values a = value rows values b
      | Unequal a b => value rows values a <> value rows values b
      | AtLeast a b => value rows values a >= value rows values b
      | Greater a b => value rows values a > value rows values b
      | Top => True
      | Bottom => False
      | Not c => ~ holds rows values c
      | And c d => holds rows values c /\ holds rows values d
      | Or c d => holds rows values c \/ holds rows values d
      | Implies c d => holds rows values c -> holds rows values d
      | Iff c d => holds rows values c <-> holds rows values d
      | All r body => for_all r (fun t => holds rows (t :: values) body)
      | Any r body => for_some r (fun t => holds rows (t :: values) body)
      | AllRows r body => for_all_rows r (fun row => holds (row :: rows) values body)
      | AnyRow r body => for_some_row r (fun row => holds (row :: rows) values body)
      end.

    Fixpoint all_hold (facts : list Condition) : Prop :=
      match facts with [] => True | c :: rest => holds [] [] c /\ all_hold rest end.

    Definition chances (law : Law) (known : list R) : class -> R :=
      match law with
      | Toss p => coin (value [fun _ => known] [] p)
      | Pick _ w => fun k => value [fun _ => known] [k] w
      end.
  End Meaning.

  (** ** Terms that average over no sample

      Their values do not depend on the chances of the labels. *)

  Fixpoint is_plain (e : Number) : bool :=
    match e with
    | Whole _ | Var _ => true
    | SampleMean _ _ => false
    | Neg a | Exp a | Ln a | Pow a _ | Root _ a | Over _ _ a | Mean _ a | Member _ a _ | Pass _ a =>
        is_plain a
    | Let a b | Add a b | Sub a b | Mul a b | Div a b | Min a b | Max a b | Power a b =>
        is_plain a && is_plain b
    | If c a b => is_plain_condition c && is_plain a && is_plain b
    end
  with is_plain_condition (c : Condition) : bool :=
    match c with
    | Top | Bottom => true
    | Less a b | AtMost a b | Equal a b | Unequal a b | AtLeast a b | Greater a b =>
        is_plain a && is_plain b
    | Not c | All _ c | Any _ c | AllRows _ c | AnyRow _ c => is_plain_condition c
    | And c d | Or c d | Implies c d | Iff c d => is_plain_condition c && is_plain_condition d
    end.

  Lemma plain_terms_agree weights counts P Q :
    (forall n f values, E_joint P n (integrand (atom_at weights counts) n f values) =
                        E_joint Q n (integrand (atom_at weights counts) n f values)) ->
    (forall e, is_plain e = true -> forall rows values,
       value weights counts P rows values e = value weights counts Q rows values e) /\
    (forall c, is_plain_condition c = true -> forall rows values,
       holds weights counts P rows values c = holds weights counts Q rows values c).
  Proof.
    intro same_means. apply term_induction; cbn [is_plain is_plain_condition]; intros;
      repeat match goal with both : _ && _ = true |- _ => apply andb_prop in both as [] end;
      try discriminate; cbn [value holds];
      fold (value weights counts P) (holds weights counts P);
      fold (value weights counts Q) (holds weights counts Q); rewrite ?same_means;
      repeat match goal with same : _ |- _ => rewrite same by assumption end; try reflexivity.
    all: repeat f_equal; apply pointwise; auto.
  Qed.

  (** ** Functions that give classes *)

  Fixpoint has_classes (K : positive) (table : Number) : bool :=
    match table with
    | Whole k => (0 <=? k)%Z && (k <? Zpos K)%Z
    | If _ a b => has_classes K a && has_classes K b
    | _ => false
    end.

  Lemma classifies weights {counts} P rows values K table : has_classes K table = true ->
    In (value weights counts P rows values table) (range (IZR (Zpos K))).
  Proof.
    induction table; try discriminate; [apply fixed_class |].
    intros []%andb_prop. cbn [value]. each_case; auto.
  Qed.
End Witness.

(** Conversion unfolds these first, and so compares a statement with its data part by part. *)
Strategy expand [Witness.value Witness.holds Witness.all_hold Witness.integrand Witness.lookup].
Strategy expand [Witness.reduction Witness.for_all Witness.for_some Witness.chances].
Strategy expand [Witness.for_all_rows Witness.for_some_row Witness.atom_at Witness.row_of].
