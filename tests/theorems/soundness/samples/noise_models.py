"""Templates that have their own draws, against the chances in closed form."""

from tests.theorems.soundness.samples.templates import GHOST, HOEFFDING

COIN, OTHER = {"z(x)": "ind(chance(p))"}, {"w(x)": "ind(chance(p))"}
LABEL = {"y(x)": "1 if chance(eta(x)) else -1"}
FLIPPED = LABEL | {"y_bar(x)": "-y(x) if chance(rho if y(x) == 1 else p) else y(x)"}
CLASS = {"c(x)": "choice(post[j](x) for j in range(K))"}
CONFUSED = CLASS | {"c_bar(x)": "choice(T[c(x), j] for j in range(K))"}
RESET = CLASS | {"c_bar(x)": "choice(1/K for j in range(K)) if chance(p) else c(x)"}
KEPT = CLASS | {"c_bar(x)": "label(x) if chance(p) else c(x)"}
EACH = "for j in range(K)"
NOISE_MODELS = [
    (COIN | OTHER, "E(z(x)*<<w(x) | z(x)>>) == p**2"),
    (COIN | OTHER, "E(z(x)*<<z(x) | w(x) | z(x2)>>) == p"),
    (COIN | OTHER, "P(z(x) == w(x)) == <<p**2 + (1 - p)**2 | 1>>"),
    (COIN | OTHER, "P(all(z(x) == w(x) for x in S) ~) == <<(1 - 2*p*(1 - p))**n | 1>>"),
    (COIN | {"w(x)": "z(x)"}, "E(z(x)*w(x)) == <<p | p**2>>"),
    (COIN | {"w(x)": "z(x) + z(x)"}, "Var(w(x)) == <<4 | 2>>*p*(1 - p)"),
    ({"z(x)": "ind(chance(p)) + ind(chance(p))"}, "Var(z(x)) == <<2 | 4>>*p*(1 - p)"),
    ({"z(x)": "ind(chance(p) and not chance(p))"}, "E(z(x)) == <<p*(1 - p) | 0>>"),
    ({"z(x)": "ind(chance(eta(x)))"}, "E(z(x)*f(x)) == <<E(eta(x)*f(x)) | E(eta(x))*E(f(x))>>"),
    (COIN, "E(sum(z(x) for x in S)**2 ~) == <<n*p*(1 - p) + (n*p)**2 | n**2*p | (n*p)**2>>"),
    (COIN, "E(z(S[i])*z(S[i2]) ~) == <<(p if i == i2 else p**2) | p | p**2>>"),
    (COIN, f"t > 0 => P(mean(z(x) for x in S) - p >= t ~) <= {HOEFFDING}"),
    (COIN, f"E(z(S[i])*z(V[i]) {GHOST}) == <<p**2 | p>>"),
    (COIN, "E(z(S[i])*<<f(S[i]) ~) == p*E(f(x)) | s(S, S[i]) ~) == p*E(s(S, S[i]) ~)>>"),
    (COIN, "p == 0 => <<P(all(z(x) == 0 for x in S) ~) == 1 | all(z(x) == 0 ~ for x in S)>>"),
    (COIN, "p == 1 => E(1/<<(1 + z(x)) | z(x)>>) > 0"),
    (LABEL, "E(y(x)*g(x)) == E((2*eta(x) - <<1 | 0>>)*g(x))"),
    (LABEL, "E(y(x)*y(<<x2 | x>>)) == (2*E(eta(x)) - 1)**2"),
    (LABEL, "P(y(x)*g(x) <= 0) >= <<E(min(eta(x), 1 - eta(x))) | min(E(eta(x)), 1 - E(eta(x)))>>"),
    (FLIPPED, "P(y_bar(x) == 1) == E((1 - <<rho | p>>)*eta(x) + p*(1 - eta(x)))"),
    (FLIPPED, "E(eta(x)) > <<0 | -1>> => P((y_bar(x) == -1) | (y(x) == 1)) == <<rho | p>>"),
    (FLIPPED, "P(y_bar(x) == 1 and y(x) == 1) == <<(1 - rho) | P(y_bar(x) == 1)>>*E(eta(x))"),
    (FLIPPED, "E(mean(ind(y(x) != y_bar(x)) for x in S) ~) <= <<max | min>>(rho, p)"),
    (CLASS, f"E(L[c(x)](x)) == sum(<<E(post[j](x)*L[j](x)) | E(post[j](x))*E(L[j](x))>> {EACH})"),
    (CLASS, f"P(c(x) == c(<<x2 | x>>)) == sum(E(post[j](x))**2 {EACH})"),
    (CLASS, "P(all(c(x) == j for x in S) ~) == <<E(post[j](x))**n | E(post[j](x)**n)>>"),
    (CLASS, "P(c(x) < c(x2)) == <<P(c(x) > c(x2)) | P(c(x) >= c(x2))>>"),
    (CONFUSED, "P(c_bar(x) == j) == sum(E(post[j2](x))*T[<<j2, j | j, j2>>] for j2 in range(K))"),
    (CONFUSED, f"P(c_bar(x) == c(x)) == sum(E(post[j](x))*<<T[j, j] | P(c_bar(x) == j)>> {EACH})"),
    (RESET, "P(c_bar(x) == c(x)) == <<1 - p + p/K | 1 - p>>"),
    (KEPT, "all(c_bar(x) == c(x) or c_bar(x) == <<label(x) | c(x)>> ~ for x in S)"),
    (KEPT, "all(c_bar(x) == c(x) or c_bar(x) == label(x) ~ for x in S) => K <<>= 1 | <= 2>>"),
    ({"c(x)": "choice(1/3 for j in range(<<3 | 2>>))"}, "P(c(x) == 1) == <<1/3 | 1/2>>"),
]
TAIL = "P(mean(z(x) for x in S) - 1/2 >= 1/4 ~)"
# For a fair coin, each holds for every n up to 20, and fails at the size beside it.
LATE_TAILS = {f"{TAIL} <= exp(-3*n*(1/4)**2)": 40, f"{TAIL} >= 1/200": 26}
LATE_TAILS[f"{TAIL} <= exp(-5/2*n*(1/4)**2)"] = 120
# Each of these holds up to N, and fails at N + 1.
LATE = [
    "P(all(z(x) == 1 for x in S) ~) >= (1/2)**N",
    "P(any(z(x) == 1 for x in S) ~) <= 1 - (1/2)**N",
    "E(sum(z(x) for x in S) ~) <= N/2",
    "E((mean(z(x) for x in S) - 1/2)**2 ~) >= 1/(4*N)",
    "P(sum(z(x) for x in S) > N ~) == 0",
    "all(sum(z(x) for x in S) <= N ~)",
    "E(prod(1 + z(x) for x in S) ~) <= (3/2)**N",
    "P(all(z(x) == 1 for x in S) ~) >= (1/2)**n*(1 + ind(n > N))",
]
