(** * Measurable functions of finitely many draws

    Such a function is called [finitary]. Those with real values are what [Spec.measurable] means
    for a probability measure. *)

From Coq Require Import Rdefinitions.
From Noiseproof Require Import Measure.Prelude Measure.Probability Measure.Draws.
Import Spec (Draws).
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.

Lemma iteE (c : Prop) (b : bool) (x y : real) : reflect c b -> Spec.ite c x y = if b then x else y.
Proof. by rewrite /Spec.ite; case: ClassicalEpsilon.excluded_middle_informative => ? []. Qed.

Lemma absE (x : real) : Spec.abs x = `|x|.
Proof.
rewrite /Spec.abs (@iteE _ (0 <= x)); first by case: ger0P.
by apply: (iffP (RleP 0 x)); [exact: RIneq.Rle_ge | exact: RIneq.Rge_le].
Qed.

(** Where the argument is positive, the points with a value above [c] form an interval. *)
Lemma measurable_increasing_part (g : real -> real) :
  (forall a b, 0 < a -> a <= b -> g a <= g b) ->
  measurable_fun setT (fun a : real => if 0 < a then g a else 0).
Proof.
move=> increasing; apply: measurable_fun_if => //.
- apply: (measurable_fun_bool true).
  by have := measurable_itv `]0 : real, +oo[; rewrite set_interval.set_itv_o_infty.
- apply: (measurability (RGenOInfty.measurableE real)) => _ [_ [c ->] <-].
  rewrite setTI set_interval.set_itv_o_infty.
  apply: is_interval_measurable => a b [/= a_gt0 above] _ x /andP[ax _].
  by split; [exact: lt_le_trans ax | exact: lt_le_trans above (increasing _ _ a_gt0 ax)].
- exact: measurable_fun_cst.
Qed.

Section Finitary.
Context d (T : measurableType d).

Definition finitary e (U : measurableType e) (F : Draws T -> U) : Prop :=
  measurable_fun setT F /\ exists n, depends_on_first n F.

Section AnyValues.
Context e k (U : measurableType e) (V : measurableType k).

Lemma finitary_constant (c : U) : finitary (fun=> c).
Proof. by split; [exact: measurable_fun_cst | exists 0%N]. Qed.

Lemma finitary_draw i : finitary (fun s => s i).
Proof. by split; [exact: measurable_draw | exists i.+1 => s t; apply]. Qed.

Lemma finitary_comp (g : U -> V) F :
  measurable_fun setT g -> finitary F -> finitary (fun s => g (F s)).
Proof.
by move=> mg [mF [n dF]]; split; [exact: measurable_fun_comp | exists n; exact: depends_comp].
Qed.

Lemma finitary_common_bound (F : Draws T -> U) (G : Draws T -> V) :
  finitary F -> finitary G -> exists2 n, depends_on_first n F & depends_on_first n G.
Proof.
move=> [_ [n dF]] [_ [m dG]]; exists (maxn n m).
- exact: depends_on_more (leq_maxl n m) dF.
- exact: depends_on_more (leq_maxr n m) dG.
Qed.

Lemma finitary_pair (F : Draws T -> U) (G : Draws T -> V) :
  finitary F -> finitary G -> finitary (fun s => (F s, G s)).
Proof.
move=> fF fG; split; first by apply/prod_measurable_funP; split; [exact: fF.1 | exact: fG.1].
by have [n dF dG] := finitary_common_bound fF fG; exists n; exact: depends_comp2.
Qed.

End AnyValues.

Implicit Types F G : Draws T -> real.

Lemma finitary_plus F G : finitary F -> finitary G -> finitary (fun s => F s + G s).
Proof.
move=> fF fG; split; first exact: measurable_funD fF.1 fG.1.
by have [n dF dG] := finitary_common_bound fF fG; exists n; exact: depends_comp2.
Qed.

Lemma finitary_times F G : finitary F -> finitary G -> finitary (fun s => F s * G s).
Proof.
move=> fF fG; split; first exact: measurable_funM fF.1 fG.1.
by have [n dF dG] := finitary_common_bound fF fG; exists n; exact: depends_comp2.
Qed.

Lemma finitary_increasing (g : real -> real) F :
  (forall a b, Rlt 0 a /\ Rle a b -> Rle (g a) (g b)) ->
  finitary F -> finitary (fun s => Spec.ite (Rlt 0 (F s)) (g (F s)) 0 : real).
Proof.
move=> increasing fF; under eq_fun do rewrite (iteE _ _ (RltP _ _)).
apply: finitary_comp (measurable_increasing_part _) fF => a b /RltP a_gt0 /RleP ab.
exact/RleP/increasing.
Qed.

Lemma finitary_later n F : finitary F -> finitary (fun s => F (dropped n s)).
Proof.
move=> [mF [m dF]]; split; first exact: measurable_fun_comp mF (@measurable_dropped _ T n).
by exists (n + m)%N; exact: depends_dropped.
Qed.

End Finitary.
