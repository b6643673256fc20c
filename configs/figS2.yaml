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
  - {says: Off the peak the risk is within 10% of its limit,
     of: {risk: 1, predicted_risk: -1}, over: off-peak, error: true, at_most: 0.1, share: 0.9}
  - {says: So is the ℓ2 norm,
     of: {norm_2: 1, predicted_norm_2: -1}, over: off-peak, error: true, at_most: 0.1, share: 0.9}
  - {says: "As printed: for r > σ the risk has a local minimum at m/n = r/(r + σ)", printed: true,
     of: predicted_risk, where: {r2: [2, 4]}, over: {from: 1.01}, take: argmin,
     versus: {of: printed_best_ratio, take: mean}, at_least: 0.95, at_most: 1.05}
  - {says: "Corrected: it is at r/(r − σ)",
     of: predicted_risk, where: {r2: [2, 4]}, over: {from: 1.01}, take: argmin,
     versus: {of: predicted_best_ratio, take: mean}, at_least: 0.95, at_most: 1.05}
  - {says: "For r ≤ σ there is none, and the risk keeps falling",
     of: predicted_risk, where: {r2: [0.5, 1]}, over: {from: 1.01}, steps: ratio, at_most: 1}
