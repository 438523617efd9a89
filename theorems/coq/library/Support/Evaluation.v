(** * Putting a witness into a statement

    What the statement says of all real numbers must follow from facts that have been proved. *)

From Coq Require Import QArith Qreals Bool.
From Noiseproof.Support Require Export Outcomes.
Local Open Scope R_scope.
Local Open Scope lazy_bool_scope.

Module Evaluation.
  Import Term Residue Witness Outcomes.

  Section Evaluation.
    (** The [facts] hold. At one of the [points], a statement about all numbers may fail. *)
    Variables (weights : list Q) (bits : Z) (facts : list Residue) (points : list Q).
    Variable members : Listed Point.  (** The instances with their labels. *)

    (** A term, given the depth of quantified real numbers, and what its variables hold. *)
    Definition Body : Type := nat -> list Residue -> Residue.
    Definition numeral (i : nat) : Residue := whole (Z.of_nat i).

    (** One for each tuple of atoms, with the product of their weights as the kernel has it. *)
    Fixpoint summands (n : nat) (w : Q) (body : list Residue -> Residue) (held : list Residue) :=
      match n with
      | O => [times (const w) (body held)]
      | S m =>
          let at_atom x := summands m (w * nth x weights 0%Q) body (numeral x :: held) in
          flat_map at_atom (atoms weights)
      end.

    Definition joining (r : Reduction) : Residue -> Residue -> Residue :=
      match r with
      | Sum => plus
      | Product => times
      | Least => extreme bits true
      | Greatest => extreme bits false
      end.

    Definition at_each {I} (all : bool) (l : list I) (body : I -> Residue) : Residue :=
      fold_right (fun i rest => connected all (body i) (fun _ => rest)) (truth all) l.

    (** A fact settles only a whole statement, so that both are simplified alike. *)
    Definition over_reals (body : Body) : Body := fun depth held =>
      let inner := body (S depth) (Bound depth :: held) in
      let open := Every depth inner in
      let fails_at q := is_evident false (body depth (const q :: held)) in
      match decided inner, depth with
      | Some b, _ => truth b
      | None, S _ => open
      | None, O =>
          if existsb (fun fact => entails fact open) facts then truth true
          else if existsb (is_same (negated open)) facts ||| existsb fails_at points
          then truth false else open
      end.

    Definition denied (body : Body) : Body := fun depth held => negated (body depth held).

    (** "For all" if [all] is true, and else "for some". *)
    Definition quantified (all : bool) (r : Range) (body : Body) : Body := fun depth held =>
      let at_place i := body depth (numeral i :: held) in
      match r with
      | Reals => (if all then over_reals body else denied (over_reals (denied body))) depth held
      | Instances => at_each all (atoms weights) at_place
      | Classes K => at_each all (seq 0 (Pos.to_nat K)) at_place
      end.

    Fixpoint number (e : Number) rows (depth : nat) (held : list Residue) {struct e} : Residue :=
      let part a := number a rows depth held in
      match e with
      | Whole z => whole z
      | Var i => nth i held (whole 0)
      | Let a body => number body rows depth (part a :: held)
      | Add a b => plus (part a) (part b)
      | Sub a b => minus (part a) (part b)
      | Mul a b => times (part a) (part b)
      | Div a b => times (part a) (inverse (part b))
      | Min a b => extreme bits true (part a) (part b)
      | Max a b => extreme bits false (part a) (part b)
      | Power a b => any_power bits (part a) (part b)
      | Neg a => opposite (part a)
      | Exp a => exponential (part a)
      | Ln a => logarithm (part a)
      | Pow a n => raised (part a) n
      | Root n a => any_power bits (part a) (inverse (numeral n))
      | If c a b => choice (condition c rows depth held) (fun _ => part a) (fun _ => part b)
      | Over r K body =>
          let at_class k := number body rows depth (numeral k :: held) in
          grouped (joining r) (map at_class (seq 0 (Pos.to_nat K)))
      | Mean n body => grouped plus (summands n 1 (number body rows depth) held)
      | SampleMean n body =>
          let summand s := times (fst s) (number body (snd s :: rows) depth held) in
          grouped plus (map summand (tuples members (Pos.to_nat n)))
      | Member r i j => feature bits (nth r rows []) (part i) j
      | Pass r body => number body (nth r rows [] :: rows) depth held
      end
    with condition (c : Condition) rows (depth : nat) (held : list Residue) {struct c} : Residue :=
      let part a := number a rows depth held in
      let clause d := condition d rows depth held in
      match c with
      | Less a b => greater bits (part b) (part a)
      | AtMost a b => negated (greater bits (part a) (part b))
      | Equal a b => negated (unequal bits (part a) (part b))
      | Unequal a b => unequal bits (part a) (part b)
      | AtLeast a b => negated (greater bits (part b) (part a))
      | Greater a b => greater bits (part a) (part b)
      | Top => truth true
      | Bottom => truth false
      | Not c => negated (clause c)
      | And c d => connected true (clause c) (fun _ => clause d)
      | Or c d => connected false (clause c) (fun _ => clause d)
      | Implies c d => implied (clause c) (fun _ => clause d)
      | Iff c d =>
          let (c, d) := (clause c, clause d) in
          connected true (implied c (fun _ => d)) (fun _ => implied d (fun _ => c))
      | All r body => quantified true r (condition body rows) depth held
      | Any r body => quantified false r (condition body rows) depth held
      | AllRows r body =>
          at_each true (each_row members r) (fun row => condition body (row :: rows) depth held)
      | AnyRow r body =>
          at_each false (each_row members r) (fun row => condition body (row :: rows) depth held)
      end.

    Context {counts : list R} (P : Distribution (Labelled nat counts)).
    Hypothesis valid : is_distribution weights = true.
    Hypothesis listed : lists weights P members.
    Hypothesis facts_hold : forall fact bound, In fact facts -> worth bound fact > 0.

    (** No real number that is quantified further in occurs in it. *)
    Definition is_outer (depth : nat) (a : Residue) : Prop :=
      forall bound i t, (depth <= i)%nat -> worth (setting bound i t) a = worth bound a.

    Definition gives (body : Body) (f : list R -> R) : Prop := forall depth held bound,
      Forall (is_outer depth) held -> worth bound (body depth held) = f (map (worth bound) held).
    Definition tells (body : Body) (A : list R -> Prop) : Prop := forall depth held bound,
      Forall (is_outer depth) held ->
      worth bound (body depth held) > 0 <-> A (map (worth bound) held).

    Lemma outer_values depth held bound i t : Forall (is_outer depth) held -> (depth <= i)%nat ->
      map (worth (setting bound i t)) held = map (worth bound) held.
    Proof. intros outer ?. apply map_ext_Forall. eapply Forall_impl, outer. auto. Qed.

    Lemma outer_constant depth q held :
      Forall (is_outer depth) held -> Forall (is_outer depth) (Const q :: held).
    Proof. now constructor. Qed.

    Lemma grouped_sum bound l :
      worth bound (grouped plus l) = fold_right Rplus 0 (map (worth bound) l).
    Proof.
      destruct l as [| a l]; [apply whole_worth |].
      rewrite <- (grouped_worth bound plus Rplus (plus_worth bound) Rplus_assoc); [ring | easy].
    Qed.

    Lemma grouped_classes bound r K (body : nat -> Residue) f :
      (forall k, worth bound (body k) = f (IZR (Z.of_nat k))) ->
      worth bound (grouped (joining r) (map body (seq 0 (Pos.to_nat K)))) =
      reduction r (IZR (Zpos K)) f.
    Proof.
      intro each. set (l := map body _).
      assert (values : map (worth bound) l = map f (range (IZR (Zpos K)))).
      { unfold l. rewrite range_fixed. unfold numerals. rewrite !map_map. now apply map_ext. }
      assert (extremes : forall least, let op := if least : bool then min else max in
        worth bound (grouped (extreme bits least) l) = fold_right op (f 0) (map (worth bound) l)).
      { intros least op. subst l. destruct (Pos2Nat.is_succ K) as [n ->].
        assert (associative : forall a b c, op (op a b) c = op a (op b c)).
        { intros. destruct least; subst op; each_case; lra. }
        assert (folded := grouped_worth bound _ op (extreme_worth bits bound least) associative).
        rewrite <- folded by easy. set (result := worth bound _).
        specialize (folded (map body (seq 0 (S n))) result ltac:(easy)). fold result in folded.
        cbn [seq map fold_right] in folded. rewrite each in folded. revert folded.
        generalize (fold_right op result (map (worth bound) (map body (seq 1 n)))).
        clearbody result. destruct least; subst op; cbn; intro; each_case; lra. }
      assert (product : worth bound (grouped times l) = fold_right Rmult 1 (map (worth bound) l)).
      { rewrite <- (grouped_worth bound _ _ (times_worth bound) Rmult_assoc); [ring |].
        subst l. now destruct (Pos2Nat.is_succ K) as [n ->]. }
      destruct r; cbn [joining];
        [rewrite grouped_sum | rewrite product | rewrite (extremes true) |
         rewrite (extremes false)]; now rewrite values.
    Qed.

    Lemma summands_worth {body f} depth bound n : gives body f ->
      forall w held, Forall (is_outer depth) held ->
      fold_right Rplus 0 (map (worth bound) (summands n w (body depth) held)) = Q2R w *
      weighted_sum_joint (with_weights weights) n
        (integrand (atom weights) n f (map (worth bound) held)).
    Proof.
      intro right. induction n as [| n IH]; intros w held outer.
      { cbn -[times const]. rewrite times_worth, const_worth, right by easy. ring. }
      cbn [summands weighted_sum_joint integrand]. unfold weighted_sum. unfold with_weights at 2.
      generalize (atom_of weights). induction (atoms weights) as [| x l rest]; intro named.
      { cbn. ring. }
      assert (split : forall l r, fold_right Rplus r l = fold_right Rplus 0 l + r).
      { intro l'. induction l'; intro r; cbn; [| rewrite IHl']; ring. }
      cbn [flat_map map fold_right fst snd]. rewrite map_app, fold_right_app, split.
      rewrite IH, rest, named, Q2R_mult by (apply outer_constant || idtac; auto with datatypes).
      cbn [map]. unfold numeral. rewrite whole_worth. ring.
    Qed.

    Lemma at_each_worth {I} bound all (l : list I) body : let A i := worth bound (body i) > 0 in
      worth bound (at_each all l body) > 0 <-> if all then Forall A l else Exists A l.
    Proof.
      induction l as [| i l IH]; cbn [at_each fold_right].
      - rewrite truth_worth. now destruct all.
      - rewrite connected_worth. destruct all; now rewrite ?Forall_cons_iff, ?Exists_cons, <- IH.
    Qed.

    Lemma denied_tells {body A} : tells body A -> tells (denied body) (fun values => ~ A values).
    Proof. intros right ? ? ? outer. now rewrite <- (right _ _ _ outer), <- negated_worth. Qed.

    Lemma over_reals_tells {body A} :
      tells body A -> tells (over_reals body) (fun values => forall t, A (t :: values)).
    Proof.
      intros right depth held bound outer. unfold over_reals. set (inner := body (S depth) _).
      assert (each : forall t,
        worth (setting bound depth t) inner > 0 <-> A (t :: map (worth bound) held)).
      { intro t. unfold inner. rewrite (right _ _ _).
        - cbn [map worth]. rewrite (outer_values depth) by easy. unfold setting.
          now rewrite Nat.eqb_refl.
        - constructor; [| eapply Forall_impl, outer; unfold is_outer; auto with arith].
          intros ? i ? ?. cbn. unfold setting. case Nat.eqb_spec; [lia | easy]. }
      assert (open : worth bound (Every depth inner) > 0 <->
                     forall t, A (t :: map (worth bound) held)).
      { cbn [worth]. rewrite <- ind_positive. now setoid_rewrite each. }
      clearbody inner. generalize (fun t => decided_worth (setting bound depth t) inner).
      destruct (decided inner) as [[] |].
      { intro always. rewrite truth_worth. split; [intros _ t; now apply each | easy]. }
      { intro never. rewrite truth_worth. split; [easy | intro all].
        now destruct (never 0); apply each. }
      intros _. destruct depth; [| exact open].
      destruct (existsb _ facts) eqn:follows.
      { apply existsb_exists in follows as (fact & proved & follows).
        rewrite truth_worth, <- open. split; eauto using entails_worth. }
      destruct (existsb _ facts ||| existsb _ points) eqn:refuted; [| exact open].
      rewrite truth_worth. split; [easy | intro all; exfalso].
      rewrite <- orb_lazy_alt in refuted. apply orb_prop in refuted
        as [(fact & proved & same)%existsb_exists | (q & _ & fails)%existsb_exists].
      - unfold is_same in same. destruct equal_dec as [<- |]; [| easy].
        apply (facts_hold _ bound), negated_worth in proved. tauto.
      - apply (is_evident_worth bound _ _ fails), right, all. now apply outer_constant.
    Qed.

    Lemma quantified_tells all r {body A} : tells body A -> tells (quantified all r body)
      (fun values =>
       (if all then for_all else for_some) weights counts r (fun t => A (t :: values))).
    Proof.
      intros right depth held bound outer. destruct (some_instance listed) as [other].
      assert (each : forall i, worth bound (body depth (numeral i :: held)) > 0 <->
                               A (IZR (Z.of_nat i) :: map (worth bound) held)).
      { intro i. rewrite <- (whole_worth bound (Z.of_nat i)). now apply right, outer_constant. }
      destruct r, all; cbn [quantified for_all for_some];
        rewrite ?at_each_worth, ?Forall_forall, ?Exists_exists, ?range_fixed;
        try setoid_rewrite each.
      - now apply (over_reals_tells right).
      - rewrite (denied_tells (over_reals_tells (denied_tells right)) _ _ _ outer).
        split; [apply not_all_not_ex | intros [t ?] none; now apply (none t)].
      - split; [intros all x | intros all x named; rewrite <- (atom_of weights x named)].
        + unfold atom_at. destruct (behaves_as_atom weights valid (plain x)) as (y & ? & ->). auto.
        + exact (all (Labels.like other x)).
      - unfold atom_at. split; [intros (x & named & ?) | intros [x some]].
        + exists (Labels.like other x). cbn [plain Labels.like]. now rewrite atom_of.
        + destruct (behaves_as_atom weights valid (plain x)) as (y & ? & same).
          rewrite same in some. eauto.
      - split; [intros all k (i & <- & ?)%in_map_iff; auto |].
        intros all i ?. apply all, in_map_iff. eauto.
      - split; [| intros (k & (i & <- & ?)%in_map_iff & ?); eauto].
        intros (i & ? & some). eexists. split; [apply in_map_iff; eauto | exact some].
    Qed.

    Lemma evaluation_is_right :
      (forall e rows,
         gives (number e rows) (fun values => value weights counts P (map row rows) values e)) /\
      (forall c rows,
         tells (condition c rows) (fun values => holds weights counts P (map row rows) values c)).
    Proof.
      apply term_induction; intros; intros depth held bound outer;
        cbn [number condition value holds]; fold (value weights counts P) (holds weights counts P);
        unfold numeral;
        rewrite ?connected_worth, ?implied_worth, ?negated_worth, ?greater_worth, ?unequal_worth,
          ?truth_worth, ?plus_worth, ?minus_worth, ?opposite_worth, ?times_worth, ?extreme_worth,
          ?any_power_worth, ?inverse_worth, ?exponential_worth, ?logarithm_worth, ?raised_worth,
          ?choice_worth, ?whole_worth, <- ?INR_IZR_INZ;
        repeat match goal with right : _ |- _ => rewrite (right rows depth held bound outer) end;
        try (easy || tauto || lra).
      - now rewrite <- (whole_worth bound 0), map_nth.
      - rewrite H0; [cbn [map]; now rewrite H |]. constructor; [| easy].
        intros ? ? ? ?. now rewrite !H, (outer_values depth).
      - unfold root, Rdiv. now rewrite Rmult_1_l.
      - now rewrite (equivalent (H _ _ _ _ outer)).
      - apply grouped_classes. intro k. rewrite H by now apply outer_constant.
        cbn [map]. now rewrite whole_worth.
      - rewrite grouped_sum, (summands_worth _ _ _ (H rows)) by easy.
        now rewrite (over_atoms listed), RMicromega.Q2R_1, Rmult_1_l.
      - rewrite (over_samples listed bound size
          (fun own => value weights counts P (own :: map row rows) (map (worth bound) held) body)).
        rewrite grouped_sum. induction (tuples members _) as [| s l IH]; [easy |].
        cbn [map fold_right total]. now rewrite times_worth, IH, H.
      - rewrite feature_worth, H by easy. now rewrite <- no_members, map_nth.
      - rewrite H by easy. now rewrite <- no_members, map_nth.
      - now apply (quantified_tells true r (H rows)).
      - now apply (quantified_tells false r (H rows)).
      - rewrite at_each_worth, Forall_forall, (all_rows listed).
        now setoid_rewrite (fun own => H (own :: rows) _ _ bound outer).
      - rewrite at_each_worth, Exists_exists, (some_row listed).
        now setoid_rewrite (fun own => H (own :: rows) _ _ bound outer).
    Qed.
  End Evaluation.
End Evaluation.
