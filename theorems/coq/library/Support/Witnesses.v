(** * The distribution of a witness, and what is true under it *)

From Coq Require Import QArith Qreals Bool.
From Noiseproof.Support Require Export Evaluation.
Local Open Scope R_scope.

Module Model.
  Import Term Residue Witness Outcomes Evaluation.

  (** ** The chances of a label

      Where they are no distribution, the label is 0, as it is for the kernel. *)

  Definition size_of (law : Law) : positive := match law with Toss _ => 2 | Pick K _ => K end.
  Definition term_of (law : Law) : Number := match law with Toss e | Pick _ e => e end.

  Definition mended (K : R) (w : class -> R) (k : class) : R :=
    ite (are_chances K w) (w k) (ind (k = 0)).

  Lemma surely_first K : are_chances (IZR (Zpos K)) (fun k => ind (k = 0)).
  Proof.
    split; [intros; each_case; lra |]. destruct (fixed_count K) as [n ->].
    unfold sum. rewrite range_of. cbn [seq map fold_right]. rewrite <- seq_shift.
    unfold ind at 1. rewrite ite_true by easy.
    induction (seq 0 n) as [| i l IH]; cbn [map fold_right]; [ring |].
    unfold ind at 1. rewrite ite_false; [lra | now apply not_0_INR].
  Qed.

  Lemma mended_chances K w : are_chances (IZR (Zpos K)) (mended (IZR (Zpos K)) w).
  Proof.
    unfold mended, ite. now destruct ClassicalEpsilon.excluded_middle_informative;
      [| apply surely_first].
  Qed.

  Definition chance_of (law : Law) (k : Z) : Number :=
    let one := Whole 1 in
    let if_lawful c chance := If c chance (If (Equal (Whole k) (Whole 0)) one (Whole 0)) in
    match law with
    | Toss p => Let p (if_lawful (And (AtMost (Whole 0) (Var 0)) (AtMost (Var 0) one))
                                 (If (Equal (Whole k) one) (Var 0) (Sub one (Var 0))))
    | Pick K w => if_lawful (And (All (Classes K) (AtLeast w (Whole 0))) (Equal (Over Sum K w) one))
                            (Let (Whole k) w)
    end.

  Lemma chance_of_value weights counts P law known k :
    value weights counts P [fun _ => known] [] (chance_of law k) =
    mended (IZR (Zpos (size_of law))) (chances weights counts P law known) (IZR k).
  Proof.
    destruct law; [| reflexivity]. unfold mended. cbn [size_of chances].
    now rewrite (equivalent (Labels.coin_chances _)).
  Qed.

  Section Model.
    Context {weights : list Q} (valid : is_distribution weights = true) (laws : list Law).
    Notation sizes := (map size_of laws).
    Notation counts := (counts_of sizes).
    Notation law j := (nth j laws (Pick 1 (Whole 1))).

    Definition instance : nat -> Labelled nat counts := instance sizes.

    Lemma count_of_law j : nth j counts 1 = IZR (Zpos (size_of (law j))).
    Proof. now rewrite count_at, <- (map_nth size_of). Qed.

    (** ** The distribution

        A chance may hold an average. That is first taken with 0 for every label. *)

    Lemma first_lawful j (known : list R) : are_chances (nth j counts 1) (fun k => ind (k = 0)).
    Proof. rewrite count_of_law. apply surely_first. Qed.

    Definition unlabelled := distribution valid sizes _ first_lawful.
    Definition unlabelled_members : Listed Point :=
      with_labels (weights := weights) sizes (fun _ _ k => truth (k =? 0)%Z) (length counts).

    Lemma unlabelled_is_listed : lists weights unlabelled unlabelled_members.
    Proof.
      apply joint_is_listed. intros. unfold truth. rewrite whole_worth.
      case Z.eqb_spec; [intros -> | intros ?%not_0_IZR]; now each_case.
    Qed.

    Definition chances_at j (known : list R) : class -> R :=
      mended (IZR (Zpos (size_of (law j)))) (chances weights counts unlabelled (law j) known).

    Lemma lawful j known : are_chances (nth j counts 1) (chances_at j known).
    Proof. rewrite count_of_law. apply mended_chances. Qed.

    Definition distribution : Distribution (Labelled nat counts) :=
      distribution valid sizes chances_at lawful.

    Lemma is_finite : finite distribution.
    Proof. apply weighted_finite. Qed.

    (** ** The verdict *)

    Variable facts : list Condition.
    Hypothesis proved : forall P, all_hold weights counts P facts.
    Variable points : list Q.

    (** The facts speak of real numbers alone. *)
    Definition known bits : list Residue :=
      map (fun fact => condition weights bits [] [] unlabelled_members fact [] 0 []) facts.

    Lemma known_holds bits fact bound : In fact (known bits) -> worth bound fact > 0.
    Proof.
      intros (c & <- & listed)%in_map_iff.
      apply (evaluation_is_right weights bits [] [] _ _ valid unlabelled_is_listed);
        [easy | constructor |].
      generalize (proved unlabelled). revert listed. clear.
      induction facts; cbn [all_hold In map]; intuition congruence.
    Qed.

    (** Each atom with each outcome of its labels, and the chance of that. *)
    Definition members bits (settled : list Residue) : Listed Point :=
      let chance j p k :=
        number weights bits settled points unlabelled_members (chance_of (law j) k) [[p]] 0 [] in
      with_labels (weights := weights) sizes chance (length counts).

    Lemma members_are_listed bits : lists weights distribution (members bits (known bits)).
    Proof.
      apply joint_is_listed. intros bound j p k.
      pose proof (known_holds bits) as hold.
      destruct (evaluation_is_right _ bits _ points _ _ valid unlabelled_is_listed hold) as [it _].
      rewrite it by constructor. unfold row. cbn [map]. rewrite one_member. apply chance_of_value.
    Qed.

    (** With more bits, until it is decided. The kernel has 166. *)
    Fixpoint verdict (tries : list Z) (c : Condition) : option bool :=
      match tries with
      | [] => None
      | bits :: more =>
          let settled := known bits in
          let listed := members bits settled in
          match decided (condition weights bits settled points listed c [] 0 []) with
          | None => verdict more c
          | found => found
          end
      end.
    Definition comes_to (b : bool) (c : Condition) : bool :=
      match verdict [32; 200; 600]%Z c with Some found => eqb found b | None => false end.

    Notation is_true c := (holds weights counts distribution [] [] c).

    Lemma evaluated b c : comes_to b c = true -> if b then is_true c else ~ is_true c.
    Proof.
      unfold comes_to. induction [32; 200; 600]%Z as [| bits more IH]; [easy |]. cbn [verdict].
      set (result := condition _ _ _ _ _ _ _ _ _).
      destruct (decided result) eqn:found; [| exact IH]. intro same.
      assert (evident : is_evident b result = true) by (unfold is_evident; now rewrite found).
      apply (is_evident_worth (fun _ => 0)) in evident.
      enough (worth (fun _ => 0) result > 0 <-> is_true c) by (destruct b; tauto).
      apply (evaluation_is_right _ _ _ _ _ _ valid (members_are_listed bits) (known_holds bits)).
      constructor.
    Qed.
  End Model.

  (** ** The hypothesis on each label *)

  Theorem has_its_chances {weights} (valid : is_distribution weights = true) laws j :
    let law := nth j laws (Pick 1 (Whole 1)) in
    let P := distribution valid laws in
    (j <? length laws)%nat && is_plain (term_of law) = true ->
    has_chances P j (fun x => chances weights _ P law (features weights _ j x)).
  Proof.
    intros law P [below%Nat.ltb_lt plain]%andb_prop.
    assert (same : chances weights _ P law = chances weights _ (unlabelled valid laws) law).
    { destruct (plain_terms_agree weights _ P (unlabelled valid laws)) as [agree _].
      - intros. rewrite (over_atoms (unlabelled_is_listed valid laws)).
        apply (over_atoms (members_are_listed valid laws [] (fun _ => I) [] 0)).
      - destruct law; do 2 (apply pointwise; intro); cbn [chances]; now rewrite agree. }
    rewrite same. intro each. generalize each.
    refine (transport (has_its_chances valid _ _ (lawful valid laws) j _) _).
    - unfold counts_of. now rewrite 2 map_length.
    - apply (f_equal (has_chances P j)). do 2 (apply pointwise; intro). apply ite_true.
      rewrite <- count_of_law. apply each.
  Qed.
End Model.
