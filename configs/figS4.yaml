title: Adversarial ℓ2 risk, equicorrelated features
caption: >
  The experiment of fig3 with a correlation of 0.5 between any two features, for three scalings. Bands are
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
  - {says: Off the peak the adversarial risk is within 15% of the prediction,
     of: {adv_risk: 1, predicted_adv_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: "At δ = 2 it falls by a tenth from m/n = 5 to 10, for η = 1 and √log m",
     of: adv_risk, where: {delta: 2, scaling: [none, sqrtlog]}, at: 10, versus: {at: 5}, at_most: 0.9}
  - {says: For η = √m it levels off instead,
     of: adv_risk, where: {delta: 2, scaling: sqrt}, at: 10, versus: {at: 5}, at_least: 0.7, at_most: 1.25}
  - {says: At δ = 2 the peak around m = n is over twice the values at m/n = 0.5 and 2,
     of: adv_risk, where: {delta: 2}, at: [0.9, 1.1], versus: {at: [0.5, 2], take: max}, at_least: 2}
  - {says: "As printed: off the peak the risk is within 15% of Eq. (S.6)", printed: true,
     of: {risk: 1, printed_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: "Corrected: it is, once σ² is added",
     of: {risk: 1, predicted_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
