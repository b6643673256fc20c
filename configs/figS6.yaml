title: Adversarial ℓ∞ risk and ℓ1 norm, equicorrelated features
caption: >
  The ℓ∞ adversarial risk follows the square of the ℓ1 norm, which grows like √m for η = √m and is nearly
  level for η = √log m.
data:
  model: equicorrelated
  n: 100
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  scaling: [sqrt, sqrtlog]
attack: {p: inf, delta: 0.1}
figure:
  theory: [line, upper]
  panels: [{y: adv_risk}, {y: norm_q}]
claims:
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: For η = √log m it is nearly level, of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.1, at_most: 0.25}
  - {says: For η = √m the ℓ1 norm grows like √m,
     of: norm_1, where: {scaling: sqrt}, over: {from: 10, to: 100}, take: slope, at_least: 0.4, at_most: 0.6}
  - {says: For η = √log m the ℓ1 norm is nearly level,
     of: norm_1, where: {scaling: sqrtlog}, over: {from: 10, to: 100}, take: slope, at_least: -0.05, at_most: 0.15}
