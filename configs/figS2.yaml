title: Risk and norm, isotropic features
caption: >
  The risk of the minimum-norm fit for four signal sizes, and its ℓ2 norm for three scalings, on their
  limits. Scaling changes the norm but not the risk.
data:
  model: isotropic
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: [0.5, 1, 2, 4]
  scaling: [none, sqrt, sqrtlog]
figure:
  panels:
    - {y: risk, where: {scaling: none}}
    - {y: norm_2, where: {r2: 2}}
claims:
  # Four standard errors of the risk, and three of the norm, which a few points may exceed.
  - {says: Off the peak the risk is within 10% of its limit, statement: isotropic-limits,
     of: risk / predicted_risk, over: off-peak, error: true, at_most: 0.1}
  - {says: Off the peak the ℓ2 norm is within 10% of its limit at nine points in ten, statement: isotropic-limits,
     of: norm_2 / predicted_norm_2, over: off-peak, error: true, at_most: 0.1, share: 0.9}
  # Grid points lie 8% apart, so the nearest is within 5% of the true minimum.
  - {says: "As printed: for r > σ the limiting risk has a local minimum at m/n = r/(r + σ)",
     statement: local-minimum, printed: true, of: predicted_risk, where: {r2: [2, 4]}, over: {from: 1.01}, take: argmin,
     versus: {of: sqrt(r2) / (sqrt(r2) + sqrt(sigma2)), take: mean}, at_least: 0.95, at_most: 1.05}
  - {says: "Corrected: the minimum is at m/n = r/(r − σ)",
     statement: local-minimum, of: predicted_risk, where: {r2: [2, 4]}, over: {from: 1.01}, take: argmin,
     versus: {of: sqrt(r2) / (sqrt(r2) - sqrt(sigma2)), take: mean}, at_least: 0.95, at_most: 1.05}
  # Exact: the limit has no sampling error.
  - {says: For r ≤ σ the limiting risk keeps falling past m = n, statement: no-local-minimum,
     of: predicted_risk, where: {r2: [0.5, 1]}, over: {from: 1.01}, steps: ratio, at_most: 1}
