(** * Listing the instances of a witness with their labels, and the samples of those

    A weight in such a list is a residue, as a chance may be irrational. *)

From Coq Require Import QArith Qreals.
From Noiseproof.Support Require Export WitnessTerms Samples.
Local Open Scope R_scope.

Module Outcomes.
  Import Term Residue Witness.

  (** ** Lists with weights *)

  Definition Listed (A : Type) : Type := list (Residue * A).

  Fixpoint total {A} bound (l : Listed A) (g : A -> R) : R :=
    match l with [] => 0 | a :: rest => worth bound (fst a) * g (snd a) + total bound rest g end.

  (** Each item is split into several, which share its weight. *)
  Definition divided {A B} (l : Listed A) (parts : A -> Listed B) : Listed B :=
    flat_map (fun a => map (fun b => (times (fst a) (fst b), snd b)) (parts (snd a))) l.

  Lemma total_equal {A} bound (l : Listed A) f g :
    (forall a, f a = g a) -> total bound l f = total bound l g.
  Proof. now intros ->%pointwise. Qed.

  Lemma total_divided {A B} bound (l : Listed A) (parts : A -> Listed B) g :
    total bound (divided l parts) g = total bound l (fun a => total bound (parts a) g).
  Proof.
    induction l as [| a l IH]; [easy |]. cbn [divided flat_map total]. rewrite <- IH.
    induction (parts (snd a)) as [| b rest same]; cbn [map app total fst snd].
    - unfold divided. ring.
    - rewrite same, times_worth. ring.
  Qed.

  Lemma in_divided {A B} (l : Listed A) (parts : A -> Listed B) b :
    In b (map snd (divided l parts)) <-> exists a, In a (map snd l) /\ In b (map snd (parts a)).
  Proof.
    replace (map snd _) with (flat_map (fun a => map snd (parts a)) (map snd l)) at 1.
    - apply in_flat_map.
    - induction l as [| a l IH]; cbn; [| rewrite map_app, map_map, IH]; easy.
  Qed.

  (** ** Rows *)

  (** The features of an instance: its atom, and then its labels. *)
  Notation Point := (list Z).

  (** Outside its positions it has its first member, as a [Sample] has. *)
  Definition row_with (l : list (list R)) : Row :=
    fun i => nth (Samples.place (INR (length l)) i) l [].
  Definition row (l : list Point) : Row := row_with (map (map IZR) l).

  Lemma no_members : row [] = no_row.
  Proof. apply pointwise. intro i. unfold row, row_with. now destruct Samples.place. Qed.

  Lemma one_member known : row_with [known] = fun _ => known.
  Proof.
    apply pointwise. intro i. unfold row_with. cbn [length].
    generalize (Samples.place_at_most (INR 1) i). rewrite Samples.size_of. now intros ->%Nat.le_0_r.
  Qed.

  (** [f] of the point at position [i], in a list that begins at [from]; or else [other]. *)
  Fixpoint picked bits (i : Residue) (from : Z) (l : list Point) (f : Point -> Residue) other :=
    match l with
    | [] => other
    | p :: rest =>
        let differs := match i with
          | Const q => truth (negb (Qeq_bool q (from # 1)))
          | _ => unequal bits i (whole from)
          end in
        choice differs (fun _ => picked bits i (from + 1) rest f other) (fun _ => f p)
    end.

  Definition feature bits (l : list Point) (i : Residue) (j : nat) : Residue :=
    let f p := whole (nth j p 0%Z) in picked bits i 0 l f (f (nth 0 l [])).

  Lemma picked_worth bits bound i from p l f other :
    worth bound (picked bits i (Z.of_nat from) (p :: l) f other) =
    ite (worth bound i <> INR from)
      (worth bound (picked bits i (Z.of_nat (S from)) l f other)) (worth bound (f p)).
  Proof.
    cbn [picked]. rewrite choice_worth, Nat2Z.inj_succ, INR_IZR_INZ. f_equal. apply equivalent.
    destruct i; try now rewrite unequal_worth, whole_worth.
    rewrite truth_worth, Bool.negb_true_iff, <- Bool.not_true_iff_false, Qeq_bool_iff.
    rewrite <- Enclosure.Q2R_whole. cbn [worth]. split; auto using Qeq_eqR, eqR_Qeq.
  Qed.

  Lemma picked_at bits bound i f other l : forall from,
    let result := worth bound (picked bits i (Z.of_nat from) l f other) in
    (forall j, (j < length l)%nat -> worth bound i = INR (from + j) ->
       result = worth bound (f (nth j l []))) /\
    ((forall j, (j < length l)%nat -> worth bound i <> INR (from + j)) ->
       result = worth bound other).
  Proof.
    induction l as [| p l IH]; intro from; cbv zeta; [now split |].
    rewrite picked_worth. destruct (IH (S from)) as [found missing]. cbn [length]. split.
    - intros [| j] below here.
      + rewrite Nat.add_0_r in here. apply ite_false. tauto.
      + rewrite ite_true by (rewrite here; apply not_INR; lia).
        apply found; [| rewrite here; f_equal]; lia.
    - intro none. rewrite ite_true by (rewrite <- (Nat.add_0_r from); apply none; lia).
      apply missing. intros j ?. rewrite Nat.add_succ_comm. apply none. lia.
  Qed.

  Lemma feature_worth bits bound l i j :
    worth bound (feature bits l i j) = nth j (row l (worth bound i)) 0.
  Proof.
    unfold row, row_with, feature. rewrite map_length. set (place := Samples.place _ _).
    rewrite (map_nth (map IZR) l [] place : nth _ _ [] = _), (map_nth IZR), <- (whole_worth bound).
    set (f p := whole (nth j p 0%Z)). subst place.
    destruct (picked_at bits bound i f (f (nth 0 l [])) l 0) as [found missing].
    destruct (classic (In (worth bound i) (range (INR (length l))))) as [among | other].
    - apply Samples.in_range in among as (k & here & below).
      rewrite <- here, (Samples.place_of below). rewrite Samples.size_of in below. now apply found.
    - unfold Samples.place. rewrite (ite_false other), (Samples.size_of 0 : Samples.size 0 = O).
      apply missing. intros k ? here. apply other, Samples.in_range. rewrite Samples.size_of. eauto.
  Qed.

  (** Each sample of size [n] with its chance, in the kernel's order. *)
  Fixpoint tuples (members : Listed Point) (n : nat) : Listed (list Point) :=
    match n with
    | O => [(whole 1, [])]
    | S m =>
        let rest := tuples members m in
        divided members (fun p => map (fun s => (fst s, p :: snd s)) rest)
    end.

  Definition length_of (r : Rows) : nat :=
    match r with WithLabels => 1 | Samples n => Pos.to_nat n end.
  Definition each_row members (r : Rows) := map snd (tuples members (length_of r)).

  (** ** A distribution whose instances are listed *)

  Record lists (weights : list Q) {counts} (P : Distribution (Labelled nat counts))
      (members : Listed Point) : Prop := {
    some_instance : inhabited (Labelled nat counts);
    in_turn : forall n f, E_joint P (S n) f = E P (fun x => E_joint P n (f x));
    of_atoms : forall g, E P (fun x => g (plain x)) = weighted_sum (with_weights weights) g;
    of_members : forall bound g,
      E P (fun x => g (seen weights counts x)) = total bound members (fun p => g (map IZR p));
    is_listed : forall x, exists p, In p (map snd members) /\ seen weights counts x = map IZR p;
    is_instance : forall p, In p (map snd members) -> exists x, seen weights counts x = map IZR p;
  }.
  Arguments some_instance {weights counts P members}.

  Section Listed.
    Context {weights : list Q} {counts : list R}.
    Context {P : Distribution (Labelled nat counts)} {members : Listed Point}.
    Hypothesis listed : lists weights P members.
    Notation Instance := (Labelled nat counts).
    Notation seen := (seen weights counts).

    Lemma over_atoms n f : forall values,
      E_joint P n (integrand (atom_at weights counts) n f values) =
      weighted_sum_joint (with_weights weights) n (integrand (atom weights) n f values).
    Proof.
      induction n as [| n IH]; intro values; [apply (averages_constant (f values)) |].
      rewrite (in_turn _ _ _ listed). cbn [integrand weighted_sum_joint].
      rewrite <- (of_atoms _ _ _ listed). f_equal. apply pointwise. intro x. apply IH.
    Qed.

    Fixpoint seen_in (n : nat) (s : Draws Instance) : list (list R) :=
      match n with O => [] | S m => seen (s O) :: seen_in m (fun i => s (S i)) end.

    Lemma row_of_first n s :
      row_of weights counts (first (IZR (Zpos n)) s) = row_with (seen_in (Pos.to_nat n) s).
    Proof.
      assert (each : forall m t, length (seen_in m t) = m /\
                       forall j, (j < m)%nat -> nth j (seen_in m t) [] = seen (t j)).
      { induction m as [| m IH]; intro t; [easy |]. destruct (IH (fun i => t (S i))) as [size at_].
        split; [cbn; congruence | intros [| j] ?; [easy | apply at_; lia]]. }
      apply pointwise. intro i. unfold row_with. destruct (each (Pos.to_nat n) s) as [-> ->].
      - now rewrite INR_IZR_INZ, positive_nat_Z.
      - generalize (Samples.place_at_most (INR (Pos.to_nat n)) i). rewrite Samples.size_of. lia.
    Qed.

    Fixpoint of_tuples n (g : list (list R) -> R) : Integrand Instance n :=
      match n with O => g [] | S m => fun x => of_tuples m (fun l => g (seen x :: l)) end.

    Lemma drawn_tuple n : forall g s, drawn n (of_tuples n g) s = g (seen_in n s).
    Proof. induction n as [| n IH]; intros; cbn; [| rewrite IH]; easy. Qed.

    Lemma over_tuples bound n : forall g,
      E_joint P n (of_tuples n g) = total bound (tuples members n) (fun l => g (map (map IZR) l)).
    Proof.
      induction n as [| n IH]; intro g; cbn [tuples of_tuples].
      { cbn [total fst snd map]. rewrite whole_worth, Rmult_1_l, Rplus_0_r.
        apply (averages_constant (g [])). }
      rewrite (in_turn _ _ _ listed), total_divided.
      rewrite (of_members _ _ _ listed bound
        (fun known => E_joint P n (of_tuples n (fun l => g (known :: l))))).
      apply total_equal. intro p. rewrite IH. clear. induction (tuples members n); cbn; congruence.
    Qed.

    Lemma over_samples bound n (g : Row -> R) :
      E_sample P (IZR (Zpos n)) (fun S => g (row_of weights counts S)) =
      total bound (tuples members (Pos.to_nat n)) (fun l => g (row l)).
    Proof.
      unfold row. rewrite <- (over_tuples bound _ (fun l => g (row_with l))).
      apply (f_equal (average P)), pointwise. intro s. now rewrite drawn_tuple, row_of_first.
    Qed.

    Lemma in_tuples n l : In l (map snd (tuples members (S n))) <->
      exists p, In p (map snd members) /\ In l (map (cons p) (map snd (tuples members n))).
    Proof. cbn [tuples]. rewrite in_divided. now setoid_rewrite map_map. Qed.

    Lemma tuple_is_listed n : forall s,
      exists l, In l (map snd (tuples members n)) /\ seen_in n s = map (map IZR) l.
    Proof.
      induction n as [| n IH]; intro s; [exists []; cbn; auto |]. cbn [seen_in].
      destruct (is_listed _ _ _ listed (s O)) as (p & ? & ->).
      destruct (IH (fun i => s (S i))) as (l & ? & ->).
      exists (p :: l). split; [apply in_tuples; eauto using in_map | easy].
    Qed.

    Lemma tuple_is_drawn n : forall l,
      In l (map snd (tuples members n)) -> exists s, seen_in n s = map (map IZR) l.
    Proof.
      induction n as [| n IH]; intro l.
      - intros [<- | []]. destruct (some_instance listed) as [x]. now exists (fun _ => x).
      - intros (p & among & (m & <- & [s rest]%IH)%in_map_iff)%in_tuples.
        destruct (is_instance _ _ _ listed p among) as [x own].
        exists (Weighted.pushed x s). cbn [map]. now rewrite <- own, <- rest.
    Qed.

    Lemma some_row r A :
      for_some_row weights counts r A <-> exists l, In l (each_row members r) /\ A (row l).
    Proof.
      transitivity (exists s, A (row_with (seen_in (length_of r) s))).
      - destruct r as [| n]; cbn [for_some_row length_of seen_in]; split.
        + intros [x ?]. exists (fun _ => x). now rewrite one_member.
        + intros [s some]. rewrite one_member in some. eauto.
        + intros [S some]. rewrite <- (Samples.first_of_members S (fixed_count n)) in some.
          rewrite row_of_first in some. eauto.
        + intros [s some]. rewrite <- row_of_first in some. eauto.
      - unfold row. split.
        + intros [s some]. destruct (tuple_is_listed (length_of r) s) as (l & ? & same).
          rewrite same in some. eauto.
        + intros (l & [s <-]%tuple_is_drawn & ?). eauto.
    Qed.

    Lemma all_rows r A :
      for_all_rows weights counts r A <-> forall l, In l (each_row members r) -> A (row l).
    Proof.
      transitivity (~ for_some_row weights counts r (fun row => ~ A row)).
      - destruct r; cbn [for_all_rows for_some_row];
          (split; [intros all [x []]; apply all | intros none x; apply NNPP; eauto]).
      - rewrite some_row.
        split; [intros none l ?; apply NNPP; eauto | intros all (l & ? & []); auto].
    Qed.
  End Listed.

  (** ** The joint distribution of an atom and its labels *)

  Section Joint.
    Context {weights : list Q} (valid : is_distribution weights = true) (sizes : list positive).
    Definition counts_of : list R := map (fun K => IZR (Zpos K)) sizes.
    Notation Instance := (Labelled nat counts_of).
    Notation count j := (nth j counts_of 1).
    Notation features := (features weights counts_of).

    Lemma count_at j : count j = IZR (Zpos (nth j sizes 1%positive)).
    Proof. exact (map_nth (fun K => IZR (Zpos K)) sizes 1%positive j). Qed.

    Lemma is_a_count j : is_count (count j).
    Proof. rewrite count_at. apply fixed_count. Qed.

    (** The atom, with 0 for every label. *)
    Definition instance (x : nat) : Instance :=
      {| plain := x; label _ := 0; label_in_range j := first_class (is_a_count j) |}.

    (** The chances of label [j], given the features before it. Then the same, to compute with. *)
    Variables (w : nat -> list R -> class -> R) (chance : nat -> Point -> Z -> Residue).
    Hypothesis lawful : forall j known, are_chances (count j) (w j known).

    Notation joint := (Labels.joint
      (map (fun a => (fst a, instance (snd a))) (with_weights weights))
      (fun j x earlier => w j (atom weights x :: earlier))).

    Lemma before_labels g :
      weighted_sum (joint 0) g = weighted_sum (with_weights weights) (fun x => g (instance x)).
    Proof. unfold weighted_sum. cbn [Labels.joint]. induction with_weights; cbn; congruence. Qed.

    Lemma joint_weights : are_weights (joint (length counts_of)).
    Proof.
      apply Labels.joint_weights; [auto |]. unfold are_weights. rewrite Forall_map, map_map.
      apply (has_weights _ valid).
    Qed.

    Definition distribution : Distribution Instance := weighted _ joint_weights.

    Lemma has_its_chances j : (j < length counts_of)%nat ->
      has_chances distribution j (fun x => w j (features j x)).
    Proof. apply (Labels.joint_has_chances _ (fun j x l => w j (atom weights x :: l))). auto. Qed.

    Definition outcomes j := map Z.of_nat (seq 0 (Pos.to_nat (nth j sizes 1%positive))).

    Fixpoint with_labels (how_many : nat) : Listed Point :=
      match how_many with
      | O => map (fun x => (Const (nth x weights 0%Q), [Z.of_nat x])) (atoms weights)
      | S j =>
          divided (with_labels j) (fun p => map (fun k => (chance j p k, p ++ [k])) (outcomes j))
      end.

    Lemma range_of_label j : range (count j) = map IZR (outcomes j).
    Proof. unfold outcomes. now rewrite count_at, range_fixed, map_map. Qed.

    Lemma one_more_feature j x : features (S j) x = features j x ++ [label x j].
    Proof. unfold Witness.features. now rewrite seq_S, map_app. Qed.

    Lemma relabelled_features j x k : In k (range (count j)) ->
      features (S j) (Labels.relabelled x j k) = features j x ++ [k].
    Proof.
      intro among. rewrite one_more_feature, (Labels.its_label x among). unfold Witness.features.
      now rewrite Labels.earlier_labels.
    Qed.

    Lemma in_with_labels j q : In q (map snd (with_labels (S j))) <->
      exists p, In p (map snd (with_labels j)) /\ In q (map (fun k => p ++ [k]) (outcomes j)).
    Proof. cbn [with_labels]. rewrite in_divided. now setoid_rewrite (map_map _ snd). Qed.

    Lemma instance_is_listed j x :
      exists p, In p (map snd (with_labels j)) /\ features j x = map IZR p.
    Proof.
      induction j as [| j (p & ? & same)].
      - destruct (behaves_as_atom weights valid (plain x)) as (y & ? & same). exists [Z.of_nat y].
        cbn [with_labels map]. rewrite map_map, in_map_iff, <- same. split; [now exists y | easy].
      - generalize (label_in_range _ _ x j). rewrite range_of_label, one_more_feature, same.
        intros (k & <- & ?)%in_map_iff. exists (p ++ [k]). split; [| now rewrite map_app].
        apply in_with_labels. exists p. rewrite (in_map_iff _ (outcomes j)). eauto.
    Qed.

    Lemma point_is_instance j : forall p,
      In p (map snd (with_labels j)) -> exists x, features j x = map IZR p.
    Proof.
      induction j as [| j IH]; intro q.
      - cbn [with_labels]. rewrite map_map. intros (x & <- & named%atom_of)%in_map_iff.
        exists (instance x). cbn [snd map]. now rewrite <- named.
      - intros (p & [x same]%IH & (k & <- & ?)%in_map_iff)%in_with_labels.
        exists (Labels.relabelled x j (IZR k)).
        rewrite relabelled_features, map_app, same; [easy |].
        rewrite range_of_label. now apply in_map.
    Qed.

    Hypothesis computes : forall bound j p k, worth bound (chance j p k) = w j (map IZR p) (IZR k).

    Lemma weighs bound j : forall g, weighted_sum (joint j) (fun x => g (features j x)) =
                                     total bound (with_labels j) (fun p => g (map IZR p)).
    Proof.
      induction j as [| j IH]; intro g; cbn [with_labels].
      - rewrite before_labels. unfold with_weights, weighted_sum. generalize (atom_of weights).
        induction (atoms weights) as [| x l IH]; intro named; [easy |].
        cbn [map fold_right total fst snd]. rewrite IH, <- named; auto with datatypes.
      - pose (summed known := sum (count j) (fun k => w j known k * g (known ++ [k]))).
        rewrite Labels.one_more, total_divided.
        rewrite (Weighted.total_equal _ (fun x => summed (features j x))), IH.
        + apply total_equal. intro p. unfold summed, sum. rewrite range_of_label.
          induction (outcomes j) as [| k l same]; [easy |]. cbn [map fold_right total fst snd].
          now rewrite same, computes, map_app.
        + intro x. apply sum_equal. intros k among. now rewrite relabelled_features.
    Qed.

    Theorem joint_is_listed : lists weights distribution (with_labels (length counts_of)).
    Proof.
      unfold distribution. split; intros; rewrite ?weighted_E.
      - exact (inhabits (instance 0)).
      - rewrite weighted_E_joint. apply Weighted.total_equal. intro. now rewrite weighted_E_joint.
      - rewrite (Labels.marginal _ _ _ (fun j x _ => lawful j _) 0 (fun x _ => g x)) by lia.
        apply before_labels.
      - apply weighs.
      - apply instance_is_listed.
      - now apply point_is_instance.
    Qed.
  End Joint.
End Outcomes.
