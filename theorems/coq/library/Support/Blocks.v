(** * Samples are the instances of a distribution of their own

    Its draws are blocks of the draws of [P]. So what holds of every distribution holds of averages
    over samples: [E (of_samples count P) f] computes to [E_sample P n f]. *)

From Noiseproof.Support Require Export Samples.

Module Blocks.
Section Blocks.
  Context {X : Type} {n : R} (count : is_count n) (P : Distribution X).
  Notation N := (Samples.size n).
  Implicit Types (s t : Draws X) (F : Draws (Sample X n) -> R).

  Definition blocks s : Draws (Sample X n) := fun b => first n (fun c => s (b * N + c)%nat).
  Definition in_a_row (u : Draws (Sample X n)) : Draws X :=
    fun i => member (u (i / N)%nat) (INR (i mod N)).

  Lemma row_of_blocks s : in_a_row (blocks s) = s.
  Proof.
    pose proof (Samples.size_positive count). apply pointwise. intro i. unfold in_a_row, blocks.
    rewrite Samples.member_of_first, Samples.place_of by (apply Nat.mod_upper_bound; lia).
    f_equal. rewrite (Nat.div_mod i N) at 3; lia.
  Qed.

  Lemma blocks_of_row u : blocks (in_a_row u) = u.
  Proof.
    apply pointwise. intro b. rewrite <- (Samples.first_of_members (u b) count).
    apply (Samples.first_agrees _ _ count). intros c below. unfold in_a_row.
    now rewrite <- (Nat.div_unique _ N b c), <- (Nat.mod_unique _ N b c) by lia.
  Qed.

  Lemma blocks_joined m s t : blocks (joined (m * N) s t) = joined m (blocks s) (blocks t).
  Proof.
    apply pointwise. intro b. unfold joined at 2.
    case Nat.ltb_spec; intro; apply (Samples.first_agrees _ _ count); intros c ?;
      unfold joined; case Nat.ltb_spec; intro; try nia; f_equal; nia.
  Qed.

  Lemma blocks_later m s : blocks (fun i => s (m * N + i)%nat) = fun b => blocks s (m + b)%nat.
  Proof.
    apply pointwise. intro b. unfold blocks. f_equal. apply pointwise. intro. f_equal. lia.
  Qed.

  (** Two blocks change places one member after another. *)
  Lemma partly_swapped i j r : (r <= N)%nat -> exists swaps, forall s b c, (c < N)%nat ->
    permuted swaps s (b * N + c)%nat =
    s ((if c <? r then swapped i j (fun k => k) b else b) * N + c)%nat.
  Proof.
    induction r as [| r IH]; intro below; [now exists [] |]. destruct IH as [swaps IH]; [lia |].
    exists ((i * N + r, j * N + r)%nat :: swaps). intros s b c inside. cbn [permuted].
    rewrite (IH _ _ _ inside). clear IH. unfold swapped at 1. f_equal.
    assert (same : forall b b', (b * N + c =? b' * N + r)%nat = ((b =? b') && (c =? r))%nat%bool).
    { intros a a'. case Nat.eqb_spec; [| repeat case Nat.eqb_spec; cbn; congruence].
      intro. destruct (Nat.div_mod_unique N a a' c r) as [-> ->];
        now rewrite ?Nat.eqb_refl || lia. }
    rewrite !same. destruct (Nat.eqb_spec c r) as [-> | other].
    - rewrite Nat.ltb_irrefl, (proj2 (Nat.ltb_lt _ _) (le_n _)), !Bool.andb_true_r. unfold swapped.
      now destruct (b =? i)%nat, (b =? j)%nat.
    - rewrite !Bool.andb_false_r. repeat case Nat.ltb_spec; lia.
  Qed.

  Lemma blocks_swapped i j :
    exists swaps, forall s, blocks (permuted swaps s) = swapped i j (blocks s).
  Proof.
    destruct (partly_swapped i j N (le_n _)) as [swaps each]. exists swaps. intro s.
    apply pointwise. intro b. apply (Samples.first_agrees _ _ count). intros c inside.
    now rewrite (each _ _ _ inside), (proj2 (Nat.ltb_lt _ _) inside).
  Qed.

  Lemma averages_in_turn m F a : averages_to P (fun s => F (blocks s)) a ->
    almost_surely P (fun t => has_average P (fun s => F (joined m (blocks s) (blocks t)))) /\
    averages_to P (fun t => average P (fun s => F (joined m (blocks s) (blocks t)))) a.
  Proof.
    assert (same : forall t, (fun s => F (blocks (joined (m * N) s t))) =
                             (fun s => F (joined m (blocks s) (blocks t)))).
    { intro t. apply pointwise. intro s. now rewrite blocks_joined. }
    intros [mostly whole]%(average_in_turn _ P (m * N)). split.
    - apply (almost_surely_weaken _ mostly). intro t. now rewrite same.
    - apply (averages_equal whole); [intro t; now rewrite same | easy].
  Qed.

  Definition of_samples : Distribution (Sample X n).
  Proof.
    refine {|
      measurable F := measurable P (fun s => F (blocks s));
      has_average F := has_average P (fun s => F (blocks s));
      average F := average P (fun s => F (blocks s));
    |}; cbv beta zeta.
    - intro F. apply average_missing.
    - apply average_constant.
    - intros F G. apply average_plus.
    - intros c F. apply average_scaled.
    - intros F a f (M & null & each). apply (average_positive _ P _ _ f).
      exists (fun s => M (blocks s)). auto.
    - intro F. apply average_abs.
    - intros F G f g within. apply (average_dominated _ P _ _ f g). auto.
    - intros i j F a f. destruct (blocks_swapped i j) as [swaps same].
      apply (averages_equal (moved swaps f)); [intro s; now rewrite same | easy].
    - intros m F G a b looks f g. refine (averages_equal (independent (m * N) f g _) _ eq_refl).
      + intros s t. now rewrite blocks_joined.
      + intro s. now rewrite blocks_later.
    - intros m F a [(M & null & each) whole]%(averages_in_turn m). split; [| exact whole].
      exists (fun u => M (in_a_row u)). split.
      + apply (averages_equal null); [intro s; now rewrite row_of_blocks | easy].
      + intro u. specialize (each (in_a_row u)). now rewrite blocks_of_row in each.
    - apply measurable_constant.
    - intros F G. apply measurable_plus.
    - intros F G. apply measurable_times.
    - intros g F. apply measurable_increasing.
    - intros m F f%(measurable_later _ P (m * N)). refine (transport f _). f_equal.
      apply pointwise. intro s. now rewrite blocks_later.
    - intros m F f%(measurable_average _ P (m * N)). refine (transport f _). f_equal.
      apply pointwise. intro t. f_equal. apply pointwise. intro s. now rewrite blocks_joined.
  Defined.

  (** What is random there is so here. *)
  Lemma instance {a : Draws (Sample X n) -> Sample X n} :
    @is_random _ _ (random_instance _) of_samples a -> is_random P (fun s => a (blocks s)).
  Proof. intros [[b ->] | [S ->]] i; [left | right]; eexists; reflexivity. Qed.

  Lemma number {F} : is_random of_samples F -> measurable P (fun s => F (blocks s)).
  Proof. exact (fun random => random). Qed.

  (** ** If [P] is finite *)

  Lemma finitely_many_draws : finite P -> forall m, exists atoms : list (R * Draws X),
    forall G, looks_at_first m G -> average P G = weighted_sum atoms G.
  Proof.
    intros all_exist. destruct (proj2 all_exist) as [single one], (someone_drawn P) as [someone].
    induction m as [| m [rest IH]].
    - exists [(1, fun _ => someone)]. intros G looks.
      rewrite (Weighted.looks_nowhere (fun _ => someone) looks), (proj2 (averages_constant _)).
      cbn. ring.
    - exists (Weighted.refined rest
        (fun t => map (fun a => (fst a, Weighted.pushed (snd a) t)) single)).
      intros G looks. rewrite Weighted.total_refined, <- IH.
      + destruct (average_in_turn _ P 1 _ _ (its_average (finite_has_average all_exist _ _ looks)))
          as (_ & _ & <-).
        f_equal. apply pointwise. intro t. transitivity (E P (fun x => G (Weighted.pushed x t))).
        * apply (f_equal (average P)), pointwise. intro s. apply (f_equal G), pointwise.
          intros [| i]; [easy | apply (f_equal t); lia].
        * rewrite one. clear. unfold weighted_sum. induction single; cbn; congruence.
      + intros s t. clear one. unfold weighted_sum. induction single as [| a l same]; cbn; [easy |].
        now rewrite same, (Weighted.looks_pushed (snd a) looks s t).
  Qed.

  Lemma local_iff F : Weighted.is_local (fun s => F (blocks s)) <-> Weighted.is_local F.
  Proof.
    pose proof (Samples.size_positive count). split; intros [m looks].
    - exists m. intros u v. rewrite <- (blocks_of_row u), <- (blocks_of_row v), <- blocks_joined.
      apply (Weighted.looks_further _ (m * N) _ looks). nia.
    - exists (m * N)%nat. intros s t. now rewrite blocks_joined.
  Qed.

  Theorem is_finite : finite P -> finite of_samples.
  Proof.
    intro all_exist. split.
    - intro F. fold (Weighted.is_local F). rewrite <- local_iff.
      exact (proj1 all_exist (fun s => F (blocks s))).
    - destruct (finitely_many_draws all_exist N) as [atoms same].
      exists (map (fun a => (fst a, first n (snd a))) atoms). intro f.
      rewrite (same (fun s => f (first n s)) ltac:(now intros s t; rewrite Samples.first_joined) :
        E of_samples f = _).
      clear. unfold weighted_sum. induction atoms; cbn [map fold_right fst snd]; congruence.
  Qed.
End Blocks.
End Blocks.
