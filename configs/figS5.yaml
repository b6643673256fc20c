title: Adversarial ℓp risk, equicorrelated features
caption: >
  Attacks of radius 2 in three norms on equicorrelated features, for three scalings. Bands follow from the
  limit of the ℓ2 norm and the inequalities (22).
data:
  model: equicorrelated
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: 4
  scaling: [none, sqrt, sqrtlog]
attack: {p: [1, 2, inf], delta: 2}
figure: {columns: scaling, theory: [line, band]}
claims:
  - {says: On each draw the adversarial risk rises with p, of: adv_risk, draws: true, steps: p, at_least: 1}
  - {says: Off the peak the ℓ1 adversarial risk is within 35% of the prediction, where: {p: 1},
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.35, share: 0.9}
  - {says: The ℓ2 adversarial risk is within 15%, where: {p: 2},
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: The ℓ∞ adversarial risk is within 20%, where: {p: inf},
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.2, share: 0.9}
