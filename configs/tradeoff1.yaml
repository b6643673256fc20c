title: The Pareto frontier, and how close adversarial training comes
caption: >
  Risk against ℓ2 adversarial risk at radius 0.5, in the limit. Each curve is adversarial training as its
  radius grows until β̂ = 0. With more rows per feature it nears the frontier, which no estimator can pass.
realizations: 0
data: {model: isotropic, n: 200, ratio: [1, 0.5, 0.2, 0.05, 0.01]}
estimator: {name: adversarial, p: 2, unit: zero, delta: {from: 0.02, to: 1, points: 100}}
attack: {p: 2, delta: 0.5}
also:
  - data: {ratio: 1}
    estimator: {name: pareto, delta: 0.5, weight: [0, {from: 0.01, to: 100, points: 40, spacing: log}]}
figure:
  x: risk
  y: adv_risk
  xlim: [0.98, 2.1]
  ylim: [1.7, 3]
  yscale: linear
  layers:
    - {where: {estimator: adversarial}, along: train_delta}
    - {where: {estimator: pareto}, along: weight, theory: dashed, label: Pareto frontier}
claims:
  # Exact, up to rounding.
  - {says: No training radius beats the frontier at any weight, statement: pareto-frontier,
     of: predicted_frontier_margin, where: {estimator: adversarial}, along: train_delta, take: min, at_least: -1e-9}
  # Limits have no sampling error. 1% a step tells a fall from a constant.
  - {says: The least excess over the best possible adversarial risk falls as n/m grows,
     statement: frontier-in-the-limit, of: predicted_excess_adv_risk,
     where: {estimator: adversarial}, along: train_delta, take: min, steps: ratio, at_least: 1.01}
  # Estimating m coefficients from n rows costs a share of about m/n, which is 1% here.
  - {says: At n/m = 100 the least adversarial risk is within 1% of the best possible, statement: frontier-in-the-limit,
     of: predicted_excess_adv_risk / (predicted_adv_risk - predicted_excess_adv_risk),
     where: {estimator: adversarial, ratio: 0.01}, along: train_delta, take: min, at_most: 0.01}
