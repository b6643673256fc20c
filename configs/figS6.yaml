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
  # The limit has the slope 0.96 here, and the standard error is 0.02.
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, statement: l1-growth-by-scaling,
     of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.85, at_most: 1.15}
  # A constant has the slope 0 and log m has 0.12. Four standard errors add 0.08 to either side.
  - {says: For η = √log m the ℓ∞ adversarial risk is level or grows like log m at most, statement: l1-growth-by-scaling,
     of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.08, at_most: 0.2}
  # The norm is the root of the risk's leading term, so the slopes above and their errors are halved.
  - {says: For η = √m the ℓ1 norm grows like √m, statement: l1-growth-by-scaling,
     of: norm_1, where: {scaling: sqrt}, over: {from: 10, to: 100}, take: slope, at_least: 0.425, at_most: 0.575}
  - {says: For η = √log m the ℓ1 norm is level or grows like √log m at most, statement: l1-growth-by-scaling,
     of: norm_1, where: {scaling: sqrtlog}, over: {from: 10, to: 100}, take: slope, at_least: -0.04, at_most: 0.1}
