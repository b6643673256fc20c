title: Adversarial ℓp risk, isotropic features
caption: >
  Attacks of one radius in three norms, and the dual norm of the fit that sets their size. Bands follow
  from the limit of the ℓ2 norm and the inequalities (22). The ℓ∞ attack keeps a fixed factor below its upper bound.
data:
  model: isotropic
  n: 100
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
attack: {p: [1, 2, inf], delta: 2}
figure:
  theory: [line, band]
  panels: [{y: adv_risk}, {y: norm_q}]
claims:
  # Exact, since the attacks' balls are nested.
  - {says: On each draw the adversarial risk rises with p, of: adv_risk, draws: true, steps: p, at_least: 1}
  # These four inequalities are exact.
  - {says: Each draw keeps the lower bound (8), statement: risk-bounds,
     of: adv_risk / (risk + (delta * norm_q)^2), draws: true, at_least: 1}
  - {says: Each draw keeps the upper bound (8), statement: risk-bounds,
     of: adv_risk / (sqrt(risk) + delta * norm_q)^2, draws: true, at_most: 1}
  - {says: Each draw keeps the lower bounds (23) and (24), statement: l2-norm-bounds,
     of: "adv_risk / (risk + (delta * norm_2 * min(1, m^(1/2 - 1/p)))^2)", draws: true, at_least: 1}
  - {says: Each draw keeps the upper bounds (23) and (24), statement: l2-norm-bounds,
     of: "adv_risk / (sqrt(risk) + delta * norm_2 * max(1, m^(1/2 - 1/p)))^2", draws: true, at_most: 1}
  # A vector in a random direction has this ratio. Four standard errors make 3%.
  - {says: From m/n = 2 on the ℓ1 norm is within 3% of √(2m/π)·‖β̂‖₂, statement: l1-follows-l2,
     of: norm_1 / (sqrt(2 * m / pi) * norm_2), over: {from: 2}, error: true, at_most: 0.03}
  # The theory gives 2/π, and the standard error is up to 6%.
  - {says: From m/n = 2 on the ℓ∞ adversarial risk is within 25% of 2/π times its asymptotic upper bound,
     statement: two-over-pi, of: adv_risk / (2 / pi * predicted_adv_risk_upper), where: {p: inf},
     over: {from: 2}, error: true, at_most: 0.25}
