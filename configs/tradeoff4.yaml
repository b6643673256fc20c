title: The three regimes of ℓ2 adversarial training
caption: >
  A small radius returns the minimum-norm interpolator, a large one β̂ = 0, and between them a share of the
  residuals is exactly zero (shading). Marks are each data set's own borders, and lines their large-size values.
realizations: 40
data: {model: isotropic, n: 200, ratio: [0.25, 0.5, 1, 1.25, 1.5, 2, 3, 5]}
estimator: {name: adversarial, p: 2, delta: 1, unit: [zero, interpolation]}
also:
  - realizations: 0
    data: {ratio: {from: 0.2, to: 5, points: 60, spacing: log}}
    estimator:
      - {name: adversarial, p: 2, delta: {from: 0.02, to: 4, points: 60, spacing: log}}
      - {name: adversarial, p: 2, delta: 1, unit: [zero, interpolation]}
  - realizations: 1
    data: {ratio: 2}
    estimator:
      - min-norm
      - {name: adversarial, p: 2, unit: interpolation, delta: [0.9, 2]}
      - {name: adversarial, p: 2, unit: zero, delta: [0.9, 1.1]}
figure:
  x: ratio
  y: radius
  xlim: [0.2, 5]
  ylim: [0.02, 4]
  layers:
    - {where: {unit: absolute}, y: train_delta, heat: zero_residuals}
    - {where: {unit: zero, train_delta: 1}, label: all coefficients 0 above}
    - {where: {unit: interpolation, train_delta: 1, ratio: {from: 1.001}}, label: interpolation below}
    - {where: {unit: absolute, ratio: 5, train_delta: {to: 1}}, label: peak of the risk,
       x: predicted_peak_ratio, y: train_delta, along: train_delta}
claims:
  # Four standard errors, which are up to 1.5% for the first border and 3.5% for the second.
  - {says: The radius that gives β̂ = 0 is within 6% of its formula,
     of: radius / predicted_radius, where: {unit: zero, train_delta: 1}, error: true, at_most: 0.06}
  - {says: From m/n = 1.25 on the radius where interpolation ends is within 15% of its formula,
     of: radius / predicted_radius, where: {unit: interpolation, train_delta: 1},
     over: {from: 1.25}, error: true, at_most: 0.15}
  # Limits have no sampling error, so these bounds are the sentences' own.
  - {says: For δ ≤ 1 the limiting risk peaks past m = n, statement: peak-moves,
     of: predicted_risk, where: {unit: absolute, train_delta: {to: 1}}, take: argmax, at_least: 1.001}
  - {says: For δ ≤ 1 the peak never moves left as the radius grows, statement: peak-moves,
     of: predicted_risk, where: {unit: absolute, train_delta: {to: 1}}, take: argmax, steps: train_delta, at_least: 1}
  # The borders are exact on each data set. 1e-6 is for the solver's tolerance, and 0.995 is 199 of the 200 rows.
  - {says: At 0.9 of the lower border the fit interpolates, statement: lower-border,
     of: zero_residuals, where: {unit: interpolation, train_delta: 0.9}, at_least: 1}
  - {says: At 0.9 of the lower border its norm is that of the minimum-norm fit, statement: lower-border,
     of: norm_2, where: {unit: interpolation, train_delta: 0.9},
     versus: {where: {estimator: min-norm}}, at_least: 0.999999, at_most: 1.000001}
  - {says: At twice the lower border the fit no longer interpolates, statement: lower-border,
     of: zero_residuals, where: {unit: interpolation, train_delta: 2}, at_most: 0.995}
  - {says: At 0.9 of the upper border β̂ is not 0, statement: upper-border,
     of: norm_2, where: {unit: zero, train_delta: 0.9}, at_least: 1e-6}
  - {says: At 1.1 of the upper border β̂ is 0, statement: upper-border,
     of: norm_2, where: {unit: zero, train_delta: 1.1}, at_most: 0}
