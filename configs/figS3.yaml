title: Adversarial ℓ2 risk by signal size and scaling
caption: >
  The experiment of Fig. 3 for three signal sizes and three scalings. With η = √m the norm of the fit tends
  to a constant instead of 0, and so does the adversarial risk.
data:
  model: isotropic
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: [0.5, 1, 2]
  scaling: [none, sqrt, sqrtlog]
attack: {p: 2, delta: [0, 0.1, 0.5, 1, 2]}
figure: {rows: r2, columns: scaling, theory: [line, band]}
claims:
  # Three standard errors, which are up to 5%. Of 1,890 points a few may exceed that.
  - {says: Off the peak the ℓ2 adversarial risk is within 15% of the prediction at nine points in ten,
     statement: sharp-l2-prediction,
     of: adv_risk / predicted_adv_risk, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  # The sentence's own bound. The limit falls by a quarter or more, and the standard error is 4%.
  - {says: "At δ = 2 it falls by a tenth or more from m/n = 5 to 10, for η = 1 and √log m", statement: isotropic-l2-falls,
     of: adv_risk, where: {delta: 2, scaling: [none, sqrtlog]}, at: 10, versus: {at: 5}, at_most: 0.9}
  # The opposite of the claim above. A fall of 4 to 8% is too small for ten draws to show, so this reads the limit.
  - {says: For η = √m its limit falls by less than a tenth from m/n = 5 to 10, statement: sqrt-scaling-levels-off,
     of: predicted_adv_risk, where: {delta: 2, scaling: sqrt}, at: 10, versus: {at: 5}, at_least: 0.9, at_most: 1}
  # The divisor is the limit as m/n → ∞. The theory lies 6 to 11% above it, and the standard error is 1%.
  - {says: "For η = √m it nears a constant: from m/n = 5 to 10 it is on average 0 to 15% above its value at m = ∞",
     statement: sqrt-scaling-levels-off, where: {delta: 2, scaling: sqrt}, over: {from: 5, to: 10},
     of: adv_risk / ((r2 + sigma2) * (1 + 2 * delta * sqrt(2 * n / pi) + delta^2 * n)),
     take: mean, at_least: 1, at_most: 1.15}
