"""The written proofs of the headline results. Every line is checked, from the reasons it cites."""

LEMMA_1 = """
joint(x, 1, 1) + joint(x, -1, 1)
    == eta(x)*(1 - rho_pos(x)) + (1 - eta(x))*rho_neg(x)     by definition
    == eta_bar(x)                                            by definition
    == (1 - rho_neg(x) - rho_pos(x))*eta(x) + rho_neg(x)     by algebra
    == k(x)*eta(x) + rho_neg(x)                              by definition
"""

PROPOSITION_3 = """
invert the noise:
eta(x) == (eta_bar(x) - rho_neg(x))/k(x)                     by algebra

the other class:
1 - eta(x) == (1 - eta_bar(x) - rho_pos(x))/k(x)             by algebra

E(conditional_risk(eta(x), neg=loss_neg(x), pos=loss_pos(x)))
    == E(eta(x)*loss_pos(x) + (1 - eta(x))*loss_neg(x))      by definition
    == E(((eta_bar(x) - rho_neg(x))*loss_pos(x) + (1 - eta_bar(x) - rho_pos(x))*loss_neg(x))/k(x))
       by invert the noise, the other class
"""

PROPOSITION_4 = """
at each instance:
symmetric_risk(eta_bar(x), ell(x), total=C)
    == eta_bar(x)*ell(x) + (1 - eta_bar(x))*(C - ell(x))                by definition
    == k(x)*(eta(x)*ell(x) + (1 - eta(x))*(C - ell(x))) + C*rho(x)      by algebra
    == k(x)*symmetric_risk(eta(x), ell(x), total=C) + C*rho(x)          by definition

E(symmetric_risk(eta(x), ell(x), total=C))
    == E((symmetric_risk(eta_bar(x), ell(x), total=C) - C*rho(x))/k(x))        by at each instance
    == E(symmetric_risk(eta_bar(x), ell(x), total=C)/k(x)) - C*E(rho(x)/k(x))  by linearity
"""

LEMMA_5 = """
rho_neg rises, where z(x) <= z(x') and rho_neg(x) <= rho_neg(x'):
eta_bar(x) - eta_bar(x')
    == k(x')*(eta(x) - eta(x')) + (rho_neg(x) - rho_neg(x'))*(1 - eta(x))
       + (rho_pos(x') - rho_pos(x))*eta(x)
       by algebra
    <= k(x')*(eta(x) - eta(x')) + (rho_neg(x) - rho_neg(x'))*(1 - 2*eta(x))
       by condition (c), probability
    <= k(x')*(eta(x) - eta(x'))                   by condition (b), boundary
    <= min(k(x), k(x'))*(eta(x) - eta(x'))        by condition (a)

rho_neg falls, where z(x) <= z(x') and rho_neg(x) > rho_neg(x'):
eta_bar(x) - eta_bar(x')
    == k(x)*(eta(x) - eta(x')) + (rho_neg(x) - rho_neg(x'))*(1 - eta(x'))
       + (rho_pos(x') - rho_pos(x))*eta(x')
       by algebra
    <= k(x)*(eta(x) - eta(x')) + (rho_neg(x) - rho_neg(x'))*(1 - 2*eta(x'))
       by condition (c), probability
    <= k(x)*(eta(x) - eta(x'))                    by condition (b), boundary
    <= min(k(x), k(x'))*(eta(x) - eta(x'))        by condition (a)

a tie, where z(x) == z(x'):
eta_bar(x) == noisy(eta(x), neg=rho_neg(x'), pos=rho_pos(x'))       by condition (b)
    == eta_bar(x')                                                  by condition (a)
"""

PROPOSITION_1 = """
where eta(x) < eta(x'):
eta_bar(x) - eta_bar(x')
    <= min(k(x), k(x'))*(eta(x) - eta(x'))        by lemma-5, condition (a)
    < 0                                           by admissible
"""

PROPOSITION_2 = """
monotone, where z(x) <= z(x'):
eta_bar(x) - eta_bar(x')
    <= min(k(x), k(x'))*(eta(x) - eta(x'))        by lemma-5
    <= 0                                          by admissible, condition (a)

Lipschitz:
abs(eta_bar(x) - eta_bar(x'))
    <= L*abs(z(x) - z(x')) + L_neg*abs(z(x) - z(x')) + L_pos*abs(z(x) - z(x'))   by lemma-4-bound
    == (L + L_neg + L_pos)*abs(z(x) - z(x'))                                     by algebra
"""

THEOREM_1 = """
noise shrinks the margin:
2*eta_bar(x) - 1 == (1 - 2*rho(x))*(2*eta(x) - 1)      by algebra

noise shrinks the excess risk:
excess_bar(x)
    == max((2*eta_bar(x) - 1)*(ell(x) - lo), (2*eta_bar(x) - 1)*(ell(x) - hi))
       by definition
    == (1 - 2*rho(x))*max((2*eta(x) - 1)*(ell(x) - lo), (2*eta(x) - 1)*(ell(x) - hi))
       by noise shrinks the margin, admissible
    == (1 - 2*rho(x))*excess(x)
       by definition

reg == E(excess(x))                            by definition
    == E(excess_bar(x)/(1 - 2*rho(x)))         by noise shrinks the excess risk
    <= E(excess_bar(x))/(1 - 2*rho_max)        by rho(x) <= rho_max < 1/2, excess_bar(x) >= 0
    == reg_bar/(1 - 2*rho_max)                 by definition
"""

THEOREM_2 = """
pair by pair:
pair_regret(eta(x), eta(x'), s(x) - s(x'))
    == abs(eta(x) - eta(x'))*discord(eta(x) - eta(x'), s(x) - s(x'))/2
       by definition
    == abs(eta(x) - eta(x'))*discord(eta_bar(x) - eta_bar(x'), s(x) - s(x'))/2
       by Eq. 10
    <= C*pair_regret(eta_bar(x), eta_bar(x'), s(x) - s(x'))
       by Eq. 11

reg_rank == E(pair_regret(eta(x), eta(x'), s(x) - s(x')))/(pi*(1 - pi))
            by definition
    <= C*E(pair_regret(eta_bar(x), eta_bar(x'), s(x) - s(x')))/(pi*(1 - pi))
       by pair by pair, both classes occur
    == C*Q*reg_rank_bar
       by definition
"""

THEOREM_2_BCN = """
gaps shrink by at most 1 - 2 rho_max, where eta(x) < eta(x'):
eta_bar(x') - eta_bar(x)
    >= min(k(x), k(x'))*(eta(x') - eta(x))        by lemma-5, condition (a)
    >= (1 - 2*rho_max)*(eta(x') - eta(x))         by worst rate

pair by pair:
(1 - 2*rho_max)*pair_regret(eta(x), eta(x'), s(x) - s(x'))
    <= pair_regret(eta_bar(x), eta_bar(x'), s(x) - s(x'))
       by gaps shrink by at most 1 - 2 rho_max, rho_max < 1/2

reg_rank == E(pair_regret(eta(x), eta(x'), s(x) - s(x')))/(pi*(1 - pi))
            by definition
    <= E(pair_regret(eta_bar(x), eta_bar(x'), s(x) - s(x')))/(pi*(1 - pi))/(1 - 2*rho_max)
       by pair by pair, both classes occur, rho_max < 1/2
    == Q*reg_rank_bar/(1 - 2*rho_max)
       by definition
"""

LEMMA_1_CLASSES = """
affine:
eta_bar[k](x) == sum(eta[j](x)*T[j, k](x) for j in range(K))      by definition
    == T[k, k](x)*eta[k](x) + gained[k](x)                        by algebra
    == (1 - lost[k](x))*eta[k](x) + gained[k](x)                  by noise matrix

not negative:
eta_bar[k](x) >= 0                                                by probability, noise matrix

total:
sum(eta_bar[k](x) for k in range(K))
    == sum(eta[j](x)*sum(T[j, k](x) for k in range(K)) for j in range(K))     by algebra
    == sum(eta[j](x) for j in range(K))                                       by noise matrix
    == 1                                                                      by probability
"""


def backward_correction(at: str) -> str:
    """``at`` follows each entry of a matrix: ``(x)`` if they depend on the instance."""
    return f"""
at each instance:
sum(eta_bar[k](x)*corrected[k](x) for k in range(K))
    == sum(eta[j](x)*sum(T[j, k]{at}*U[k, i]{at} for k in range(K))*L[i](x)
           for j in range(K) for i in range(K))
       by algebra
    == sum(eta[j](x)*ind(j == i)*L[i](x) for j in range(K) for i in range(K))     by invertible
    == sum(eta[j](x)*L[j](x) for j in range(K))                                   by algebra

risk(eta_bar, corrected) == risk(eta, L)      by at each instance
"""


THEOREM_1_CLASSES = """
noise pulls towards uniform:
eta_bar[k](x) == (1 - rho(x))*eta[k](x) + rho(x)/(K - 1)*(1 - eta[k](x))      by probability
    == (1 - rho(x)*K/(K - 1))*eta[k](x) + rho(x)/(K - 1)                      by algebra

noise shrinks the excess risk:
sum(eta_bar[k](x)*(L[k](x) - best[k](x)) for k in range(K))
    == sum(((1 - rho(x)*K/(K - 1))*eta[k](x) + rho(x)/(K - 1))*(L[k](x) - best[k](x))
           for k in range(K))
       by noise pulls towards uniform
    == (1 - rho(x)*K/(K - 1))*sum(eta[k](x)*(L[k](x) - best[k](x)) for k in range(K))
       by symmetric loss
    >= (1 - rho_max*K/(K - 1))*sum(eta[k](x)*(L[k](x) - best[k](x)) for k in range(K))
       by admissible, several classes, best scorer

reg == E(sum(eta[k](x)*(L[k](x) - best[k](x)) for k in range(K)))
       by linearity
    <= E(sum(eta_bar[k](x)*(L[k](x) - best[k](x)) for k in range(K)))/(1 - rho_max*K/(K - 1))
       by noise shrinks the excess risk, 1 - rho_max*K/(K - 1) > 0
    == reg_bar/(1 - rho_max*K/(K - 1))
       by linearity
"""

THEOREM_1_CLASSES_ZERO_ONE = """
noise shrinks each gap:
eta_bar[k](x) - eta_bar[h(x)](x) == (1 - rho(x)*K/(K - 1))*(eta[k](x) - eta[h(x)](x))
    by probability

at each instance:
max(eta_bar[k](x) for k in range(K)) - eta_bar[h(x)](x)
    >= (1 - rho(x)*K/(K - 1))*(max(eta[k](x) for k in range(K)) - eta[h(x)](x))
       by noise shrinks each gap
    >= (1 - rho_max*K/(K - 1))*(max(eta[k](x) for k in range(K)) - eta[h(x)](x))
       by admissible, several classes

regret(eta) <= regret(eta_bar)/(1 - rho_max*K/(K - 1))
    by at each instance, 1 - rho_max*K/(K - 1) > 0
"""

SYMMETRIC_LOSS_AFFINE_RISK = """
noise pulls towards uniform:
eta_bar[k](x) == (1 - r*K/(K - 1))*eta[k](x) + r/(K - 1)       by probability

at each instance:
sum(eta_bar[k](x)*L[k](x) for k in range(K))
    == sum(((1 - r*K/(K - 1))*eta[k](x) + r/(K - 1))*L[k](x) for k in range(K))
       by noise pulls towards uniform
    == C*r/(K - 1) + (1 - r*K/(K - 1))*sum(eta[k](x)*L[k](x) for k in range(K))
       by symmetric loss

risk(eta_bar, L) == C*r/(K - 1) + (1 - r*K/(K - 1))*risk(eta, L)      by at each instance
"""
