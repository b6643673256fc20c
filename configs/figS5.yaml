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
  # Exact, since the attacks' balls are nested.
  - {says: On each draw the adversarial risk rises with p, of: adv_risk, draws: true, steps: p, at_least: 1}
  # The largest coefficient varies much: its standard error is 10% and more, and the bound is three and a half.
  - {says: Off the peak the ℓ1 adversarial risk is within 35% of the prediction at nine points in ten, where: {p: 1},
     of: adv_risk / predicted_adv_risk, over: off-peak, error: true, at_most: 0.35, share: 0.9}
  # Four standard errors, which are up to 4% for the ℓ2 attack and 5% for the ℓ∞ attack.
  - {says: Off the peak the ℓ2 adversarial risk is within 15% of the prediction, statement: sharp-l2-prediction,
     of: adv_risk / predicted_adv_risk, where: {p: 2}, over: off-peak, error: true, at_most: 0.15}
  - {says: Off the peak the ℓ∞ adversarial risk is within 20% of the prediction,
     of: adv_risk / predicted_adv_risk, where: {p: inf}, over: off-peak, error: true, at_most: 0.2}
