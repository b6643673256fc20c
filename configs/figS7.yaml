title: Adversarial risk and its limits, latent model
caption: >
  The fits of fig7 beside their asymptotic bounds, with Prop. 16 corrected: both bounds for the ℓ2 attack,
  and the upper one for the ℓ∞ attack.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: 0.1}
figure:
  panels:
    - {where: {p: 2}, theory: [line, band]}
    - {where: {p: inf}, theory: [line, upper]}
claims:
  - {says: "As printed: off the peak the risk is within 15% of Prop. 16", printed: true,
     of: {risk: 1, printed_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: "Corrected: it is, with σ² added and the denominator in E₁ mended",
     of: {risk: 1, predicted_risk: -1}, over: off-peak, error: true, at_most: 0.15, share: 0.9}
  - {says: From m/n = 2 on the ℓ∞ adversarial risk is 0.5 to 0.8 of the asymptotic upper bound,
     of: {adv_risk: 1, predicted_adv_risk_upper: -1}, where: {p: inf}, over: {from: 2},
     at_least: 0.5, at_most: 0.8, share: 0.9}
