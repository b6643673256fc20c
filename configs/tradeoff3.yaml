title: Adversarial training moves the double-descent peak
caption: >
  The risk of ℓ2 adversarial training against m/n. A larger training radius lowers the peak and moves it to
  the right. The dashed line is the minimum-norm fit.
realizations: 20
data: {model: isotropic, n: 200, ratio: [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 5]}
estimator: {name: adversarial, p: 2, delta: [0.1, 0.2, 0.4, 0.8]}
also:
  - realizations: 0
    data: {ratio: {from: 0.2, to: 5, points: 200, spacing: log}}
    estimator: [min-norm, {name: adversarial, p: 2, delta: [0.1, 0.2, 0.4, 0.8]}]
figure:
  x: ratio
  yscale: linear
  ylim: [1, 8]
  layers:
    - where: {estimator: adversarial}
    - {where: {estimator: min-norm}, theory: dashed, label: minimum norm}
claims:
  # Four standard errors, which are up to 5% at the peak.
  - {says: Every median risk is within 20% of the limit, statement: training-limits,
     of: risk / predicted_risk, error: true, at_most: 0.2}
  # The average standard error, 1.5%, and 2% for the finite size.
  - {says: On average the median risks are within 3.5% of the limit, statement: training-limits,
     of: risk / predicted_risk, error: true, take: mean, at_most: 0.035}
  # Limits have no sampling error. 1% a step tells a change from a constant.
  - {says: The peak of the limiting risk moves right as the radius grows, statement: peak-moves,
     of: predicted_risk, where: {estimator: adversarial}, take: argmax, steps: train_delta, at_least: 1.01}
  - {says: The peak of the limiting risk gets lower as the radius grows,
     of: predicted_risk, where: {estimator: adversarial}, take: max, steps: train_delta, at_most: 0.99}
