title: Adversarial ℓ2 risk, equicorrelated features
caption: >
  The experiment of Fig. 3 with a correlation of 0.5 between any two features, for three scalings. Bands are
  the asymptotic bounds (15), with Eq. (S.6) corrected.
data:
  model: equicorrelated
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: 4
  scaling: [none, sqrt, sqrtlog]
attack: {p: 2, delta: [0, 0.1, 0.5, 1, 2]}
figure: {columns: scaling, theory: [line, band]}
claims:
  # Four standard errors, which are up to 4%.
  - {says: Off the peak the ℓ2 adversarial risk is within 15% of the prediction, statement: sharp-l2-prediction,
     of: adv_risk / predicted_adv_risk, over: off-peak, error: true, at_most: 0.15}
  # The sentence's own bound. The limit falls by a quarter or more, and the standard error is 4%.
  - {says: "At δ = 2 it falls by a tenth or more from m/n = 5 to 10, for η = 1 and √log m",
     of: adv_risk, where: {delta: 2, scaling: [none, sqrtlog]}, at: 10, versus: {at: 5}, at_most: 0.9}
  # The opposite of the claim above. A fall of 4% is too small for ten draws to show, so this reads the limit.
  - {says: For η = √m its limit falls by less than a tenth from m/n = 5 to 10, statement: sqrt-scaling-levels-off,
     of: predicted_adv_risk, where: {delta: 2, scaling: sqrt}, at: 10, versus: {at: 5}, at_least: 0.9, at_most: 1}
  # The divisor is the limit as m/n → ∞. The theory lies 6% above it, and the standard error is 1%.
  - {says: "For η = √m it nears a constant: from m/n = 5 to 10 it is on average 0 to 15% above its value at m = ∞",
     statement: sqrt-scaling-levels-off, where: {delta: 2, scaling: sqrt}, over: {from: 5, to: 10},
     of: adv_risk / ((r2 * (1 - rho) + sigma2) * (1 + 2 * delta * sqrt(2 * n / pi / (1 - rho)) + delta^2 * n / (1 - rho))),
     take: mean, at_least: 1, at_most: 1.15}
  # For η = √m the limit gives only 2.2, and so near the peak the standard error is 10%.
  - {says: At δ = 2 the adversarial risk around m = n is over 1.5 times that at m/n = 0.5 and 2,
     statement: adversarial-double-descent,
     of: adv_risk, where: {delta: 2}, at: [0.9, 1.1], versus: {at: [0.5, 2], take: max}, at_least: 1.5}
  # Four standard errors, which are up to 3%.
  - {says: "As printed: off the peak the risk is within 12% of Eq. (S.6)", statement: equicorrelated-limit, printed: true,
     of: risk / printed_risk, over: off-peak, error: true, at_most: 0.12}
  - {says: "Corrected: off the peak the risk is within 12% of Eq. (S.6) plus σ²", statement: equicorrelated-limit,
     of: risk / (printed_risk + sigma2), over: off-peak, error: true, at_most: 0.12}
