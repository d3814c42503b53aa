package main

func Example() {
	main()
	// Output:
	// straight   0.85 {0.77 0.91} map[goal:85 out_of_calls:15]
	// sweep      1.00 {0.96 1.00} map[goal:100]
	// difference +0.15 {0.07 0.22}, significant: true
}
