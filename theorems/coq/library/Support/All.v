(** * All that an exported proof may use *)

From Noiseproof.Support Require Export Cases RuleOfSigns.
From Noiseproof.Support Require Export Lifting Measurability Existence WritingOut Rearranging.
From Noiseproof.Support Require Export Finite Transfer Samples Blocks Labels.
From Noiseproof.Support Require Export Analysis Quotients Derivatives Boxes Convexity.
From Noiseproof.Support Require Export Witnesses.
(** Last, as the standard library has an [Add] of its own. *)
From Noiseproof.Support Require Export Formulas.
Open Scope R_scope.
