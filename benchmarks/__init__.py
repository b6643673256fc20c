"""Each benchmark times advreg beside a baseline in the same run, and reports the ratio."""
