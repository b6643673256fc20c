title: Both risks against the training radius
caption: >
  ℓ2 adversarial training on 200 isotropic rows, tested at radius 0.5. The limits predict these finite sizes,
  and a moderate training radius lowers even the plain risk.
realizations: 20
data: {model: isotropic, n: 200, m: [40, 100, 400]}
estimator: {name: adversarial, p: 2, delta: [0.05, 0.2, 0.4, 0.6, 0.8, 1, 1.3, 1.6, 2.1]}
attack: {p: 2, delta: 0.5}
also:
  - realizations: 0
    estimator: {name: adversarial, p: 2, delta: {from: 0.01, to: 2.1, points: 210}}
figure:
  x: train_delta
  xscale: linear
  yscale: linear
  panels: [{y: risk}, {y: adv_risk}]
claims:
  - {says: Every median risk is within 12% of the limit,
     of: {risk: 1, predicted_risk: -1}, along: train_delta, error: true, at_most: 0.12}
  - {says: On average they are within 3%,
     of: {risk: 1, predicted_risk: -1}, along: train_delta, error: true, take: mean, at_most: 0.03}
  - {says: Every median adversarial risk is within 12% of the limit,
     of: {adv_risk: 1, predicted_adv_risk: -1}, along: train_delta, error: true, at_most: 0.12}
  - {says: On average they too are within 3%,
     of: {adv_risk: 1, predicted_adv_risk: -1}, along: train_delta, error: true, take: mean, at_most: 0.03}
  - {says: The least risk is 3% or more below that at either end,
     of: predicted_risk, along: train_delta, take: min, versus: {at: [0.01, 2.1], take: min}, at_most: 0.97}
