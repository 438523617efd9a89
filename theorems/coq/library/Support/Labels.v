(** * Random labels: summing one out, and a distribution under which each has its chances *)

From Noiseproof Require Export Sampling.
From Noiseproof.Support Require Export Finite.

Module Labels.
Section Labels.
  Context {X : Type} {counts : list R}.
  Notation Instance := (Labelled X counts).
  Notation count j := (nth j counts 1).
  Notation earlier j x := (map (label x) (seq 0 j)).

  (** A plain instance with the labels of another. *)
  Definition like (other : Instance) (x : X) : Instance :=
    {| plain := x; label := label other; label_in_range := label_in_range _ _ other |}.

  (** ** Coins *)

  Lemma over_a_coin p f : sum 2 (fun k => coin p k * f k) = p * f 1 + (1 - p) * f 0.
  Proof. unfold sum. rewrite range_fixed. cbv -[Rplus Rmult Rminus IZR ite]. each_case; lra. Qed.

  Lemma coin_chances p : are_chances 2 (coin p) <-> 0 <= p /\ p <= 1.
  Proof.
    split.
    - intros [each _]. generalize (each 0 (fixed_class 0 2 eq_refl)).
      generalize (each 1 (fixed_class 1 2 eq_refl)). unfold coin. each_case; lra.
    - intro. split; [intros; unfold coin; each_case; lra |].
      rewrite (sum_equal (g := fun k => coin p k * 1)), over_a_coin; intros; ring.
  Qed.

  Theorem tossed {P : Distribution Instance} j {p} :
    has_chances P j (fun x => coin (p x)) -> count j = 2 -> (forall x, 0 <= p x /\ p x <= 1) ->
    forall (G : X -> list class -> Draws Instance -> class -> R) a,
      let G_at s := G (plain (s O)) (earlier j (s O)) (fun i => s (S i)) in
      averages_to P (fun s => G_at s (label (s O) j)) a ->
      averages_to P (fun s => p (s O) * G_at s 1 + (1 - p (s O)) * G_at s 0) a.
  Proof.
    unfold has_chances. intros law two valid G a whole. rewrite two in law.
    apply law in whole; [| intro; now apply coin_chances].
    apply (averages_equal whole); [intro; apply over_a_coin | easy].
  Qed.

  (** ** Finite distributions

      The hypotheses [has_chances] can always be met. Each atom is split by the outcomes of one
      label after another. *)

  (** The instance with another label [j]. It stays as it is if [k] is no outcome. *)
  Definition relabelled (x : Instance) (j : nat) (k : class) : Instance.
  Proof.
    refine {| plain := plain x; label i := ite (i = j /\ In k (range (count j))) k (label x i) |}.
    abstract (intro i; each_case; [intuition congruence | apply label_in_range]).
  Defined.

  Lemma its_label x {j k} : In k (range (count j)) -> label (relabelled x j k) j = k.
  Proof. intro. now apply ite_true. Qed.

  Lemma other_label x {j} k {i} : i <> j -> label (relabelled x j k) i = label x i.
  Proof. intro. apply ite_false. tauto. Qed.

  Lemma earlier_labels x {i} k {j} : (j <= i)%nat -> earlier j (relabelled x i k) = earlier j x.
  Proof. intro. apply map_ext_in. intros ? ?%in_seq. apply other_label. lia. Qed.

  (** Under a finite distribution, it is enough to look at averages over one instance. *)
  Lemma finite_has_chances atoms (weights : are_weights atoms) j (w : Instance -> class -> R) :
    (forall g : X -> list class -> class -> R,
      weighted_sum atoms (fun x => g (plain x) (earlier j x) (label x j)) =
      weighted_sum atoms (fun x => sum (count j) (fun k => w x k * g (plain x) (earlier j x) k))) ->
    has_chances (weighted atoms weights) j w.
  Proof.
    intros one _ G a G_at whole. pose proof (weighted_finite atoms weights) as all_exist.
    set (P := weighted atoms weights) in *.
    assert (by_first : forall (B : Instance -> Draws Instance -> R) v,
      averages_to P (fun s => B (s O) (fun i => s (S i))) v ->
      average P (fun t => weighted_sum atoms (fun x => B x t)) = v).
    { intros B v (_ & _ & <-)%(average_in_turn _ P 1). f_equal. apply pointwise. intro t.
      rewrite <- (weighted_E atoms weights). apply (f_equal (average P)), pointwise. intro s.
      apply (f_equal (B (s O))), pointwise. intro i. apply (f_equal t). lia. }
    assert (summed : has_average P (fun s => sum (count j) (fun k => w (s O) k * G_at s k))).
    { destruct (proj1 (proj1 (proj1 all_exist _)) (proj1 whole)) as [n looks].
      apply (finite_has_average all_exist (S n)), Weighted.looks_iff. intros s t agree.
      unfold G_at. rewrite <- (agree O) by lia. apply sum_equal. intros k among. f_equal.
      rewrite <- (its_label (s O) among), <- (earlier_labels (s O) k (le_n j)).
      pose (at_k (u : Draws Instance) := Weighted.pushed (relabelled (s O) j k) (fun i => u (S i))).
      apply (proj1 (Weighted.looks_iff _ _) looks (at_k s) (at_k t)).
      intros [| i] ?; [easy | apply agree; lia]. }
    split; [easy |].
    rewrite <- (by_first (fun x t => G (plain x) (earlier j x) t (label x j)) _ whole).
    rewrite <- (by_first (fun x t => sum _ (fun k => w x k * G (plain x) (earlier j x) t k)) _
                  (its_average summed)).
    f_equal. apply pointwise. intro t. symmetry. apply (one (fun x l => G x l t)).
  Qed.

  Section Joint.
    (** The labels of these atoms play no part. [w j] gives the chances of label [j]. *)
    Variables (atoms : list (R * Instance)) (w : nat -> X -> list class -> class -> R).
    Notation chances j x := (w j (plain x) (earlier j x)).

    Fixpoint joint (how_many : nat) : list (R * Instance) :=
      match how_many with
      | O => atoms
      | S j => Weighted.refined (joint j)
          (fun x => map (fun k => (chances j x k, relabelled x j k)) (range (count j)))
      end.

    Lemma one_more j f : weighted_sum (joint (S j)) f =
      weighted_sum (joint j)
        (fun x => sum (count j) (fun k => chances j x k * f (relabelled x j k))).
    Proof.
      cbn [joint]. rewrite Weighted.total_refined. apply Weighted.total_equal. intro x.
      unfold weighted_sum, sum. induction (range (count j)); cbn; congruence.
    Qed.

    Variable how_many : nat.
    Hypothesis valid :
      forall j (x : Instance), (j < how_many)%nat -> are_chances (count j) (chances j x).

    Lemma marginal j (g : X -> list class -> R) : (j <= how_many)%nat ->
      weighted_sum (joint how_many) (fun x => g (plain x) (earlier j x)) =
      weighted_sum (joint j) (fun x => g (plain x) (earlier j x)).
    Proof.
      induction 1 as [| m later IH]; [easy |]. rewrite one_more, <- IH by auto.
      apply Weighted.total_equal. intro x.
      rewrite (sum_equal (g := fun k => g (plain x) (earlier j x) * chances m x k)).
      - rewrite sum_scaled, (proj2 (valid m x (le_n _))). ring.
      - intros k _. rewrite (earlier_labels x k later). apply Rmult_comm.
    Qed.

    Lemma joint_weights : are_weights atoms -> are_weights (joint how_many).
    Proof.
      intro weights. split.
      - induction how_many as [| j IH]; [apply weights |]. apply Forall_flat_map.
        refine (Forall_impl _ _ (IH _)); [intros [v x] ? | auto].
        rewrite !Forall_map, Forall_forall. intros k among.
        now apply Rmult_le_pos, Rge_le, (valid j x (le_n _)).
      - pose proof (marginal 0 (fun _ _ => 1) (Nat.le_0_l _)) as same. cbn [joint] in same.
        rewrite !Weighted.total_of_constant, (proj2 weights) in same. lra.
    Qed.

    Theorem joint_has_chances weights j : (j < how_many)%nat ->
      has_chances (weighted (joint how_many) weights) j (fun x => chances j x).
    Proof.
      intro below. apply finite_has_chances. intro g.
      rewrite (marginal j (fun x l => sum (count j) (fun k => w j x l k * g x l k))) by lia.
      rewrite (Weighted.total_equal _
        (fun x => g (plain x) (removelast (earlier (S j) x)) (last (earlier (S j) x) 0))).
      - rewrite (marginal (S j) (fun x l => g x (removelast l) (last l 0)) below), one_more.
        apply Weighted.total_equal. intro x. apply sum_equal. intros k among.
        rewrite seq_S, map_app. cbn [map Nat.add]. rewrite removelast_last, last_last.
        now rewrite (its_label x among), earlier_labels.
      - intro x. rewrite seq_S, map_app. cbn [map]. now rewrite removelast_last, last_last.
    Qed.
  End Joint.
End Labels.
End Labels.
