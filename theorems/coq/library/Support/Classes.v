(** * Counts, classes, and sums, products and extremes over them *)

From Coq Require FinFun.
From Noiseproof.Support Require Export Basics.

Lemma range_of n : range (INR n) = map INR (seq 0 n).
Proof. unfold range. now rewrite Int_part_INR, Nat2Z.id. Qed.

(** For a numeral, the right side computes to the list of numerals. *)
Definition numerals (n : positive) : list R :=
  map (fun i => IZR (Z.of_nat i)) (seq 0 (Pos.to_nat n)).

Lemma range_fixed n : range (IZR (Zpos n)) = numerals n.
Proof. rewrite <- positive_nat_Z, <- INR_IZR_INZ, range_of. apply map_ext, INR_IZR_INZ. Qed.

Lemma fixed_count n : is_count (IZR (Zpos n)).
Proof. exists (pred (Pos.to_nat n)). rewrite INR_IZR_INZ. f_equal. lia. Qed.

Lemma fixed_class k n :
  ((0 <=? k) && (k <? Zpos n))%Z%bool = true -> In (IZR k) (range (IZR (Zpos n))).
Proof.
  intros [low%Z.leb_le high%Z.ltb_lt]%andb_prop. rewrite range_fixed. apply in_map_iff.
  exists (Z.to_nat k). split; [f_equal | apply in_seq]; lia.
Qed.

Lemma first_class {K} : is_count K -> In 0 (range K).
Proof. intros [n ->]. rewrite range_of. now left. Qed.

Lemma count_positive {K} : is_count K -> K >= 1.
Proof. intros [n ->]. rewrite S_INR. pose proof (pos_INR n). lra. Qed.

Lemma class_in_range {K k} : is_count K -> In k (range K) -> k >= 0 /\ k + 1 <= K.
Proof.
  intros [n ->]. rewrite range_of. intros (i & <- & below%in_seq)%in_map_iff.
  split; [apply Rle_ge, pos_INR | rewrite <- S_INR; apply le_INR; lia].
Qed.

Lemma classes_distinct K : NoDup (range K).
Proof. apply FinFun.Injective_map_NoDup; [exact INR_eq | apply seq_NoDup]. Qed.

(** ** Whole numbers *)

Definition is_whole (a : R) : Prop := exists z, a = IZR z.

Lemma whole_numeral z : is_whole (IZR z).
Proof. now exists z. Qed.

Lemma whole_count {K} : is_count K -> is_whole K.
Proof. intros [n ->]. eexists. apply INR_IZR_INZ. Qed.

Lemma whole_class {K k} : In k (range K) -> is_whole k.
Proof. intros (i & <- & _)%in_map_iff. eexists. apply INR_IZR_INZ. Qed.

Lemma whole_numbers_apart {a b} : is_whole a -> is_whole b -> a = b \/ a + 1 <= b \/ b + 1 <= a.
Proof.
  intros [y ->] [z ->]. rewrite <- !plus_IZR.
  destruct (Z.lt_total y z) as [less | [-> | more]];
    [right; left | now left | right; right]; apply IZR_le; lia.
Qed.

(** ** Congruence *)

Section Congruence.
  Context {K : R} {f g : class -> R} {A B : class -> Prop}.

  Lemma sum_equal : (forall k, In k (range K) -> f k = g k) -> sum K f = sum K g.
  Proof. intro H. unfold sum. now rewrite (map_ext_in _ _ _ H). Qed.

  Lemma product_equal : (forall k, In k (range K) -> f k = g k) -> product K f = product K g.
  Proof. intro H. unfold product. now rewrite (map_ext_in _ _ _ H). Qed.

  Lemma least_equal : is_count K -> (forall k, In k (range K) -> f k = g k) ->
    least K f = least K g.
  Proof.
    intros count H. unfold least. now rewrite (map_ext_in _ _ _ H), (H 0 (first_class count)).
  Qed.

  Lemma greatest_equal :
    is_count K -> (forall k, In k (range K) -> f k = g k) -> greatest K f = greatest K g.
  Proof.
    intros count H. unfold greatest. now rewrite (map_ext_in _ _ _ H), (H 0 (first_class count)).
  Qed.

  Lemma all_classes_equal : (forall k, In k (range K) -> A k = B k) ->
    (forall k, In k (range K) -> A k) = (forall k, In k (range K) -> B k).
  Proof. intro H. apply equivalent. split; intros holds k I; [rewrite <- H | rewrite H]; auto. Qed.

  Lemma any_class_equal : (forall k, In k (range K) -> A k = B k) ->
    (exists k, In k (range K) /\ A k) = (exists k, In k (range K) /\ B k).
  Proof.
    intro H. apply equivalent.
    split; intros (k & I & holds); exists k; [rewrite <- H | rewrite H]; auto.
  Qed.
End Congruence.

(** ** Sums *)

Lemma sum_plus K f g : sum K (fun k => f k + g k) = sum K f + sum K g.
Proof. unfold sum. induction (range K); cbn; lra. Qed.

Lemma sum_scaled K c f : sum K (fun k => c * f k) = c * sum K f.
Proof. unfold sum. induction (range K) as [| k l IH]; cbn; [| rewrite IH]; ring. Qed.

Lemma sum_swapped K L (f : class -> class -> R) :
  sum K (fun k => sum L (fun j => f k j)) = sum L (fun j => sum K (fun k => f k j)).
Proof.
  unfold sum at 1 4. induction (range K) as [| k l IH]; cbn [map fold_right].
  - unfold sum. induction (range L); cbn; lra.
  - now rewrite IH, <- sum_plus.
Qed.

(** ** Products *)

Lemma product_bounds K a b :
  ((forall k, In k (range K) -> 0 <= a k /\ a k <= exp (b k)) ->
   0 <= product K a /\ product K a <= exp (sum K b)) /\
  ((forall k, In k (range K) -> a k >= exp (b k)) -> product K a >= exp (sum K b)) /\
  ((exists k, In k (range K) /\ a k = 0) -> product K a = 0).
Proof.
  unfold product, sum. induction (range K) as [| k l (below & above & zero)]; cbn [map fold_right].
  - rewrite exp_0. repeat split; [lra .. | now intros (? & [] & _)].
  - rewrite exp_plus. split; [| split].
    + intro each. destruct below, (each k); auto with datatypes. split; nra.
    + intro each. apply Rle_ge, Rmult_le_compat; try (left; apply exp_pos);
        apply Rge_le; auto with datatypes.
    + intros (j & [<- | later] & none); [rewrite none | rewrite zero by eauto]; ring.
Qed.

(** ** Extremes *)

Lemma greatest_bounds K f k : In k (range K) -> greatest K f >= f k.
Proof.
  unfold greatest. induction (range K) as [| j l IH]; [easy |]. cbn [map fold_right].
  set (rest := fold_right _ _ _) in *. clearbody rest.
  intros [-> | later%IH]; each_case; lra.
Qed.

Lemma least_bounds K f k : In k (range K) -> least K f <= f k.
Proof.
  unfold least. induction (range K) as [| j l IH]; [easy |]. cbn [map fold_right].
  set (rest := fold_right _ _ _) in *. clearbody rest.
  intros [-> | later%IH]; each_case; lra.
Qed.

Lemma selected {K} (op : R -> R -> R) f : is_count K -> (forall a b, op a b = a \/ op a b = b) ->
  exists k, In k (range K) /\ fold_right op (f 0) (map f (range K)) = f k.
Proof.
  intros zero%first_class selects. generalize (incl_refl (range K)).
  generalize (range K) at 1 4. induction l as [| j l IH]; [now exists 0 |].
  intros [own (k & I & rest)%IH]%incl_cons_inv. cbn. rewrite rest.
  destruct (selects (f j) (f k)); eauto.
Qed.

Lemma choose_greatest {K} : is_count K -> forall f, exists k, In k (range K) /\ greatest K f = f k.
Proof. intros count f. apply (selected max f count). intros. each_case; auto. Qed.

Lemma choose_least {K} : is_count K -> forall f, exists k, In k (range K) /\ least K f = f k.
Proof. intros count f. apply (selected min f count). intros. each_case; auto. Qed.

Lemma all_by_least {K} : is_count K -> forall A : class -> Prop,
  (forall k, In k (range K) -> A k) <-> least K (fun k => ind (A k)) > 0.
Proof.
  intros count A. split.
  - intro all. destruct (choose_least count (fun k => ind (A k))) as (k & I & ->).
    apply -> ind_positive; auto.
  - intros positive k I. apply ind_positive.
    pose proof (least_bounds K (fun k => ind (A k)) k I). lra.
Qed.

Lemma any_by_greatest {K} : is_count K -> forall A : class -> Prop,
  (exists k, In k (range K) /\ A k) <-> greatest K (fun k => ind (A k)) > 0.
Proof.
  intros count A. split.
  - intros (k & I & holds%ind_positive).
    pose proof (greatest_bounds K (fun k => ind (A k)) k I). lra.
  - destruct (choose_greatest count (fun k => ind (A k))) as (k & I & ->).
    intro positive. exists k. split; [| apply ind_positive]; assumption.
Qed.

Lemma all_classes_at K (A : class -> Prop) k :
  In k (range K) -> (forall j, In j (range K) -> A j) -> A k.
Proof. auto. Qed.

Lemma any_class_at K (A : class -> Prop) k :
  In k (range K) -> A k -> exists j, In j (range K) /\ A j.
Proof. eauto. Qed.

Lemma choose_all_classes {K} : is_count K -> forall A : class -> Prop,
  exists k, In k (range K) /\ (A k -> forall j, In j (range K) -> A j).
Proof.
  intros count A. destruct (choose_least count (fun k => ind (A k))) as (k & I & attained).
  exists k. now rewrite (all_by_least count), attained, <- ind_positive.
Qed.

Lemma choose_any_class {K} : is_count K -> forall A : class -> Prop,
  exists k, In k (range K) /\ ((exists j, In j (range K) /\ A j) -> A k).
Proof.
  intros count A. destruct (choose_greatest count (fun k => ind (A k))) as (k & I & attained).
  exists k. now rewrite (any_by_greatest count), attained, <- ind_positive.
Qed.
