title: Adversarial ℓ2 risk by signal size and scaling
caption: >
  The experiment of fig3 for three signal sizes and three scalings. With η = √m the norm of the fit no
  longer falls with m, and neither does the adversarial risk.
data:
  model: isotropic
  n: 300
  ratio: {from: 0.1, to: 10, points: 60, spacing: log}
  r2: [0.5, 1, 2]
  scaling: [none, sqrt, sqrtlog]
attack: {p: 2, delta: [0, 0.1, 0.5, 1, 2]}
figure: {rows: r2, columns: scaling, theory: [line, band]}
claims:
  - {says: Off the peak the adversarial risk is within 15% of the prediction,
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: "At δ = 2 it falls by a tenth from m/n = 5 to 10, for η = 1 and √log m",
     of: adv_risk, where: {delta: 2, scaling: [none, sqrtlog]}, at: 10, versus: {at: 5}, at_most: 0.9}
  - {says: For η = √m it levels off instead,
     of: adv_risk, where: {delta: 2, scaling: sqrt}, at: 10, versus: {at: 5}, at_least: 0.7, at_most: 1.25}
