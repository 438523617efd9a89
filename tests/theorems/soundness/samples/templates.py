"""Claims with places for random terms, as ``"hypothesis; hypothesis => conclusion"``.

``<<a | b | c>>`` is valid with ``a``, and mostly not with the others. A ``~`` is short for
``for S in samples(n)``. The terms are those of ``Terms.filled``.
"""

PAIRS = "for i in range(n) for i2 in range(n)"
BOTH = "~ for V in samples(m)"
GHOST = "~ for V in samples(n)"
MODELS = "for k in range(H)"
GAP = "mean(U1(x) for x in S) - E(U1(x))"
HOEFFDING = "exp(-<<2 | 3 | 4 | 5/2 | 2*n>>*n*t**2)"
ERM = f"all(emp[best(S)](S) <= emp[k](S) {MODELS} ~)"

ONE_INSTANCE = [
    "E(F1(x)*F2(x2)) == E(F1(x))*E(F2(x))",
    "E(F1(x)*F2(<<x2 | x>>)) == E(F1(x))*E(F2(x))",
    "E(F1(x)*F1(<<x2 | x>>)) == E(F1(x))**2",
    "E(F1(x)**2) <<>= | == | <=>> E(F1(x))**2",
    "E(F1(x) + a*F2(x)) == E(F1(x)) + a*E(F2(x))",
    "P(C1(x) or C2(x)) <= P(C1(x)) + P(C2(x))<< | - P(C1(x))*P(C2(x))>>",
    "P(C1(x) and C2(<<x2 | x>>)) == P(C1(x))*P(C2(x))",
    "0 <= E(U1(x)) <<<= | <>> 1",
    "<<P(C1(x)) > 0 | a > 0>> => E((F1(x)) | (C1(x)))*P(C1(x)) == E(F1(x)*ind(C1(x)))",
    "Var(U1(x)) <= <<1/4 | 1/5 | Var(f(x))>>",
    "E(E(F1(x)*U1(x2) for x2 in instances) for x in instances) == E(F1(x)*U1(<<x2 | x>>))",
    "t > 0 => t*P(U1(x) >= t) <= E(U1(x))<< | **2>>",
]
MOMENTS = [
    "E(sum(F1(x) for x in S) ~) == <<n | 1 | n**2>>*E(F1(x))",
    "E(mean(F1(x) for x in S) ~) == E(<<F1(x) | F2(x)>>)",
    "E(sum(u[i]*F1(S[i]) for i in range(n)) ~) == <<sum | mean>>(u[i] for i in range(n))*E(F1(x))",
    "E(sum(F1(x) for x in S if C1(x)) ~) == n*<<E(F1(x)*ind(C1(x))) | E(F1(x))*P(C1(x))>>",
    "E(sum(F1(x) for x in S)**2 ~) == n*E(F1(x)**2) + n*<<(n - 1) | n | (n - 1)/2>>*E(F1(x))**2",
    "E((mean(F1(x) for x in S) - E(F1(x)))**2 ~) == Var(F1(x))/<<n | n**2 | (2*n - 1)>>",
    f"E(({GAP})**2 ~) <= 1/(<<4*n | 5*n | 4*n**2>>)",
    "E(sum(F1(x) for x in S)*sum(F2(x) for x in S) ~)"
    " == n*<<Cov(F1(x), F2(x)) | 0 | E(F1(x)*F2(x))>> + n**2*E(F1(x))*E(F2(x))",
    "E(sum(U1(x) - E(U1(x2)) for x in S)**3 ~) == <<n | n**2 | 0>>*E((U1(x) - E(U1(x2)))**3)",
    f"E(sum(F1(S[i])*F2(S[i2]) {PAIRS} if i <<< | <= | !=>> i2) ~)"
    f" == n*(n - 1)/2*E(F1(x))*E(F2(x))",
    f"E(sum(F1(S[i])*F2(S[i2]) {PAIRS} if i <<!= | < | ==>> i2) ~) == n*(n - 1)*E(F1(x))*E(F2(x))",
    f"E(sum(pair(S[i], S[i2]) {PAIRS} if i != i2) ~) == n*(n - 1)*E(pair(x, <<x2 | x>>))",
    "E(mean(pair(x, x2) for x in S for x2 in S) ~)"
    " == <<((n - 1)*E(pair(x, x2)) + E(pair(x, x)))/n | E(pair(x, x2))>>",
    "E(F1(S[i]) ~) == E(F1(x))",
    "<<implies(i != i2, | implies(i <= i2, | (>>E(F1(S[i])*F2(S[i2]) ~) == E(F1(x))*E(F2(x)))",
    "E(F1(S[i])*F2(S[i2]) ~) == (E(F1(x)*F2(x)) if i <<== | <=>> i2 else E(F1(x))*E(F2(x)))",
    "<<n >= 2 | n >= 1>> => E(sum((F1(x) - mean(F1(x2) for x2 in S))**2 for x in S) ~)"
    "/<<(n - 1) | n>> == Var(F1(x))",
    f"E(sum(F1(x) for x in S)*sum(F2(x) for x in <<V | S>>) {GHOST}) == n**2*E(F1(x))*E(F2(x))",
    f"E((mean(F1(x) for x in S) - mean(F1(x) for x in V))**2 {BOTH})"
    " == Var(F1(x))*(1/n <<+ 1/m | + 1/n | - 1/m>>)",
    "E(sum(A[i](S[i]) for i in range(n)) ~) == sum(E(A[i](x)) for i in range(n))",
    f"E(sum(A[i](S[i2]) {PAIRS}) ~) == <<n | 1>>*sum(E(A[i](x)) for i in range(n))",
]
PRODUCTS = [
    "P(all(C1(x) for x in S) ~) == P(C1(x))<<**n | | **(2*n) | /n>>",
    "P(any(C1(x) for x in S) ~) == <<1 - (1 - P(C1(x)))**n | n*P(C1(x)) | P(C1(x))**n>>",
    "P(any(C1(x) for x in S) ~) <<<= | >= | <>> n*P(C1(x))",
    "P(all(not C1(x) for x in S) ~) <= exp(-<<1 | 2 | 3/2>>*n*P(C1(x)))",
    "E(prod(U1(x) for x in S) ~) == <<E(U1(x))**n | E(U1(x)**n)>>",
    "E(prod(U1(x) for x in S)*prod(U2(x) for x in S) ~)"
    " == <<E(U1(x)*U2(x)) | (E(U1(x))*E(U2(x)))>>**n",
    "E(prod(U1(x) for x in S)**2 ~) == <<E(U1(x)**2)**n | E(U1(x))**(2*n)>>",
    "E(prod(A[i](S[i]) for i in range(n)) ~) == prod(E(A[i](x)) for i in range(n))",
    "E(prod(F1(S[<<i | i2>>])*u[i] for i in range(n)) ~) == prod(E(F1(x))*u[i] for i in range(n))",
    "E(prod(U1(S[i])<< | *U1(S[i2])>> for i in range(n) if i != i2) ~)*E(U1(x)) == E(U1(x))**n",
    "E(exp(lam*sum(U1(x) for x in S)) ~) == <<E(exp(lam*U1(x)))**n | E(exp(n*lam*U1(x)))>>",
    f"E(exp(lam*n*({GAP})) ~) <= exp(n*lam**2/<<8 | 9 | 16>>)",
    "P(max(F1(x) for x in S) <= b ~) == P(F1(x) <<<= | <>> b)**n",
    "P(<<min | max | mean>>(F1(x) for x in S) > b ~) == P(F1(x) > b)**n",
    f"P(all(C1(x) for x in S) and all(C2(x) for x in <<V | S>>) {GHOST})"
    f" == P(C1(x))**n*P(C2(x))**n",
    "P(sum(ind(C1(x)) for x in S) == <<0 | 1>> ~) == (1 - P(C1(x)))**n",
]
TAILS = [
    f"t > <<0 | -1>> => P({GAP} >= t ~) <= {HOEFFDING}",
    f"t > 0 => P({GAP} <= -t ~) <= {HOEFFDING}",
    f"t > 0 => P(abs({GAP}) >= t ~) <= <<2 | 1>>*{HOEFFDING}",
    f"t > 0 => P(mean(<<U1(x) | F1(x) | 2*U1(x)>> for x in S) - E(U1(x)) >= t ~) <= {HOEFFDING}",
    "t > 0 => P(sum(U1(x) for x in S) >= n*E(U1(x)) + t ~) <= exp(-2*t**2<</n | | *n>>)",
    "t > 0; a <= g(x) <= b; a < b => P(mean(g(x) for x in S) - E(g(x)) >= t ~)"
    " <= exp(-2*n*t**2/<<(b - a)**2 | (b - a) | b**2>>)",
    "t > 0 => P(mean(2*U1(x) - 1 for x in S) >= E(2*U1(x) - 1) + t ~) <= exp(-n*t**2<</2 | | *2>>)",
    f"t > 0 => P(<<mean(U1(x) for x in S) | U1(S[i]) | max(U1(x) for x in S)>> - E(U1(x)) >= t ~)"
    f" <= {HOEFFDING}",
    f"t > 0 => P(mean(U1(x) for x in V) - E(U1(x)) >= t {BOTH})"
    " <= exp(-2*<<m | n | (n + m)>>*t**2)",
    f"0 < delta < 1 => P({GAP} > sqrt(log(1/delta)/(<<2 | 8 | 4*n>>*n)) ~) <= delta",
    f"t > 0; delta > 0; n >= log(1/delta)/(<<2 | 6>>*t**2) => P({GAP} >= t ~) <= delta",
    f"t > 0 => P(abs({GAP}) >= t ~) <= Var(U1(x))/(<<n*t**2 | 2*n*t**2 | n*t | n**2*t**2>>)",
    f"t > 0 => P(abs({GAP}) >= t ~) <= 1/(<<4 | 5>>*n*t**2)",
    "t > 0 => P(<<Y1(S) | Z1(S)>> >= t ~) <= E(Y1(S) ~)/<<t | (2*t) | t**2>>",
    "t > 0 => P(abs(Z1(S)) >= t ~) <= E(<<abs(Z1(S)) | Z1(S)>> ~)/t",
    "t > 0 => P(abs(Z1(S) - b) >= t ~) <= E((Z1(S) - b)**2 ~)/t<<**2 | **3>>",
    "lam > <<0 | -2>> => P(Y1(S) >= b ~) <= exp(-lam*b)*E(exp(lam*Y1(S)) ~)",
]
EVENTS = [
    "P(Q1(S) or Q2(S) ~) <<<= | == | >=>> P(Q1(S) ~) + P(Q2(S) ~)",
    "P(Q1(S) ~) + P(not <<Q1(S) | Q2(S)>> ~) == 1",
    f"P(Q1(S) and Q2(<<V | S>>) {GHOST}) == P(Q1(S) ~)*P(Q2(S) ~)",
    f"E(Z1(S)*Z2(<<V | S>>) {GHOST}) == E(Z1(S) ~)*E(Z2(S) ~)",
    f"E(Z1(S)*Y1(V) {GHOST}) == E(Z1(V)*Y1(<<S | V>>) {GHOST})",
    "E(Y1(S) ~) == E(Y1(V) for V in samples(<<n | 1 | 2>>))",
    "E(a*Z1(S) + Z2(S) + b ~) == a*E(Z1(S) ~) + E(Z2(S) ~) + <<b | n*b>>",
    "E(Z1(S)**2 ~) <<>= | == | >>> E(Z1(S) ~)**2",
    "0 <= E(<<Y1(S) | Z1(S)>> ~) <= 1",
    "<<all | any>>(Z1(S) <= b ~) => E(Z1(S) ~) <= b",
    "all(Z1(S) < b ~) => E(Z1(S) ~) < b",
    "E(Z1(S) ~) > b => <<any | all>>(Z1(S) > b ~)",
    "P(Q1(S) ~) > 0 => any(Q1(S) ~)",
    "<<all(Q1(S) ~) => P(Q1(S) ~) == 1 | P(Q1(S) ~) == 1 => all(Q1(S) ~)>>",
    "<<all(not Q1(S) ~) => P(Q1(S) ~) == 0 | any(Q1(S) ~) => P(Q1(S) ~) > 0>>",
    "all(implies(Q1(S), Q2(S)) ~); P(<<Q2(S) | Q1(S)>> ~) <= delta => P(Q1(S) ~) <= delta",
    "P(Q1(S) ~) <= delta; P(Q2(S) ~) <= delta => P(Q1(S) or Q2(S) ~) <= <<2* | >>delta",
    "all(min(F1(x) for x in S) <= <<mean | sum>>(F1(x) for x in S) <= max(F1(x) for x in S) ~)",
    "all(prod(<<U1(x) | F1(x)>> for x in S) <= mean(U1(x) for x in S) ~)",
    "all(sum(F1(x) for x in S) == sum(F1(S[i]) for i in range(n)<< | if f(S[i]) <= f(S[i2])>>) ~)",
    "E(max(F1(x) for x in S) ~) <<>= | <= | ==>> E(F1(x))",
    "E(1/(<<1 + | >>Y1(S)) ~) > 0",
    "E((mean(F1(x) for x in S if C1(x)) if <<any(C1(x) for x in S) | Q1(S)>> else 0)**2 ~) >= 0",
    "<<P(Q1(S) ~) > 0 | any(Q1(S) ~)>> => E(Y1(S) ~ if Q1(S)) <= 1",
    "P(Q1(S) ~) > <<1 | 0 | 1/2>> => a > 0",
    "E(sum(U1(x) for x in S) ~) > <<n | 1>> => a > 0",
    "all(f(x) <= a ~ for x in S) => f(x) <= <<a | 0>>",
]
LEARNERS = [
    f"t > 0 => P(any(R[k] - emp[k](S) >= t {MODELS}) ~) <= <<H | 1>>*{HOEFFDING}",
    f"t > 0 => P(max(abs(R[k] - emp[k](S)) {MODELS}) >= t ~) <= <<2*H | 2 | H>>*{HOEFFDING}",
    f"t > 0 => P(R[best(S)] - emp[best(S)](S) >= t ~) <= <<H | 1>>*{HOEFFDING}",
    "t > 0 => P(R[<<k | best(S)>>] - emp[<<k | best(S)>>](S) >= t ~) <= exp(-2*n*t**2)",
    f"t > 0 => P(R[best(S)] - emp[best(S)](<<V | S>>) >= t {GHOST}) <= {HOEFFDING}",
    f"t > 0; <<{ERM} | a > 0>> => P(R[best(S)] > R[k] + <<2*t | t/2>> ~) <= 2*H*{HOEFFDING}",
    f"t > 0; {ERM} => P(R[best(S)] > R[k] + 2*t ~) <= <<(H + 1) | 1/H>>*exp(-2*n*t**2)",
    f"<<{ERM} | a > 0>> => E(emp[best(S)](S) ~) <<<= | == | >=>> R[k]",
    f"E(emp[best(S)](<<V | S>>) {GHOST}) == E(R[best(S)] ~)",
    f"E(R[best(S)] ~) <= <<max | mean | min>>(R[k] {MODELS})",
    f"sum(P(best(S) == k ~) {MODELS}) == <<1 | H>>",
    f"E(R[best(S)] ~) == sum(P(best(S) == k ~)*R[k] {MODELS})",
    f"E(emp[best(S)](S) ~) == sum(<<E(ind(best(S) == k)*emp[k](S) ~) | P(best(S)"
    f" == k ~)*R[k]>> {MODELS})",
    f"P(any(emp[k](S) == 0 {MODELS}) ~) <= <<sum | max>>(P(emp[k](S) == 0 ~) {MODELS})",
    f"E(max(emp[k](S) {MODELS}) ~) <<>= | <=>> max(R[k] {MODELS})",
    f"all(R[best(S)] >= 0 ~) => P(best(S) == best(V) {GHOST}) <<> 0 | == 1 | <= 1/H>>",
    f"all(R[best(S)] >= 0 ~) => P(best(S) < best(V) {GHOST}) <<<= | ==>> 1/2",
    "t > 0 => P(emp[best(S)](S) == 0 and R[best(S)] >= t ~) <= <<H | 1>>*exp(-n*t)",
    f"E(mean(s(S, x) for x in <<V | S>>) {GHOST}) == E(E(s(S, x)) ~)",
    f"E(s(S, <<V | S>>[i])*F1(V[i]) {GHOST}) == E(E(s(S, x)*F1(x)) ~)",
    f"t > 0 => P(mean(s(S, x) for x in <<V | S>>) - E(s(S, x)) >= t {GHOST}) <= {HOEFFDING}",
    f"P(all(s(S, x) <= 0 for x in <<V | S>>) {GHOST}) == E(P(s(S, x) <= 0)**n ~)",
    f"E(prod(s(S, x) for x in <<V | S>>) {GHOST}) == E(E(s(S, x))**n ~)",
    f"E(theta(S)*sum(F1(x) for x in <<V | S>>) {GHOST}) == n*E(theta(S) ~)*E(F1(x))",
    "E(E(s(S, x)) ~) == E(E(s(S, x) ~) for x in instances)",
    "E(E(s(S, x)**2) ~) <<>= | ==>> E(E(s(S, x) ~)**2 for x in instances)",
    "E(theta(S)*F1(S[i]) ~)"
    " == <<E(theta(V)*F1(V[i]) for V in samples(n)) | E(theta(S)*F1(S[i2]) ~)>>",
    "all(theta(S) <= mean(F1(x) for x in S) ~) => E(theta(S) ~) <= <<E(F1(x)) | E(F2(x))>>",
    "all(implies(all(f(S[i]) == f(V[i]) for i in range(n)),"
    f" <<sum(f(x) for x in S) == sum(f(x) for x in V) | theta(S) == theta(V)>>) {GHOST})",
]
# For samples of a few instances, which have names.
FIXED = [
    "E(F1(S[0])*F2(S[<<1 | 0>>]) for S in samples(2)) == E(F1(x))*E(F2(x))",
    "E(Y1(S) for S in samples(1)) <<<= 1 | < 1 | == E(Y1(S) for S in samples(2))>>",
    "E((F1(S[0]) - F1(S[1]))**2 for S in samples(2)) == <<2* | >>Var(F1(x))",
    "P(F1(S[0]) < F1(S[2]) for S in samples(3)) <<<= | ==>> 1/2",
    "P(C1(S[0]) and not C1(S[1]) for S in samples(2)) <= <<1/4 | 1/5>>",
    "n == 2 => E(theta(S)*ind(C1(S[0])) ~) == E(theta(S)*ind(C1(S[<<0 | 1>>])) ~)",
    "E(max(U1(x) for x in S) for S in samples(2))"
    " <<<= | >=>> E(max(U1(x) for x in S) for S in samples(3))",
    "P(sum(ind(C1(x)) for x in S) == 1 for S in samples(3))"
    " == <<3 | 2 | 1>>*P(C1(x))*(1 - P(C1(x)))**2",
]
SHAPES = {
    "one instance": (8, ONE_INSTANCE),
    "moments": (17, MOMENTS),
    "products": (12, PRODUCTS),
    "tails": (14, TAILS),
    "events": (15, EVENTS),
    "learners": (16, LEARNERS),
    "fixed": (4, FIXED),
}
