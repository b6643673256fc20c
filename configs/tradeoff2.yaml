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
  # Standard errors are 1% on average and 2% at most. Each bound allows 2% for the finite size, 1/m at m = 40,
  # and adds four of the largest for a single median, or one of the average for their mean.
  - {says: Every median risk is within 10% of the limit, statement: training-limits,
     of: risk / predicted_risk, along: train_delta, error: true, at_most: 0.1}
  - {says: On average the median risks are within 3% of the limit, statement: training-limits,
     of: risk / predicted_risk, along: train_delta, error: true, take: mean, at_most: 0.03}
  - {says: Every median adversarial risk is within 10% of the limit, statement: training-limits,
     of: adv_risk / predicted_adv_risk, along: train_delta, error: true, at_most: 0.1}
  - {says: On average the median adversarial risks are within 3% of the limit, statement: training-limits,
     of: adv_risk / predicted_adv_risk, along: train_delta, error: true, take: mean, at_most: 0.03}
  # Limits have no sampling error. 1% tells a dip from a constant.
  - {says: A moderate training radius gives a lower limiting risk than the smallest and the largest,
     of: predicted_risk, along: train_delta, take: min, versus: {at: [0.01, 2.1], take: min}, at_most: 0.99}
