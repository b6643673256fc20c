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
  - {says: On each draw the adversarial risk rises with p, of: adv_risk, draws: true, steps: p, at_least: 1}
  - {says: Each draw keeps the lower bound (8), of: {adv_risk: 1, adv_risk_lower: -1}, draws: true, at_least: 1}
  - {says: Each draw keeps the upper bound (8), of: {adv_risk: 1, adv_risk_upper: -1}, draws: true, at_most: 1}
  - {says: Each draw keeps the lower bounds (23) and (24),
     of: {adv_risk: 1, adv_risk_l2_lower: -1}, draws: true, at_least: 1}
  - {says: Each draw keeps the upper bounds (23) and (24),
     of: {adv_risk: 1, adv_risk_l2_upper: -1}, draws: true, at_most: 1}
  - {says: From m/n = 2 on the ℓ1 norm is about √(2/π) of its bound √m·‖β̂‖₂,
     of: {norm_1: 1, norm_2: -1, m: -0.5}, over: {from: 2}, at_least: 0.76, at_most: 0.84}
  - {says: From m/n = 2 on the ℓ∞ adversarial risk is 0.5 to 0.8 of the asymptotic upper bound,
     of: {adv_risk: 1, predicted_adv_risk_upper: -1}, where: {p: inf}, over: {from: 2},
     at_least: 0.5, at_most: 0.8, share: 0.9}
