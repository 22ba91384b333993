"""Simulates a student who rounds the result of every step to three significant digits.

Each `solve_…` function takes a variant's numbers and a summation method. For each question it
returns the answers that several valid methods give. None of this uses liftlab's calculations.
"""


def round_to_3_digits(value):
    """Round to three significant digits."""
    return float(f"{value:.3g}")


def sum_then_round(values):
    return round_to_3_digits(sum(values))


def sum_with_rounded_subtotals(values):
    total = 0
    for value in values:
        total = round_to_3_digits(total + value)
    return total


SUM_METHODS = (sum_then_round, sum_with_rounded_subtotals)


def _divide_rounded(numerator, denominator):
    return round_to_3_digits(numerator / denominator)


def _multiply_rounded(first, second):
    return round_to_3_digits(first * second)


def _get_columns(case):
    return case.table["customers"].tolist(), case.table["buyers"].tolist()


def _count_complete_groups(sizes, limit):
    return max(count for count in range(len(sizes)) if sum(sizes[:count]) <= limit)


def _interpolate_curve(x_increments, y_increments, x, sum_method):
    """Read the cumulative curve at `x` in two ways: by a fraction of a group, and by its slope."""
    index = _count_complete_groups(x_increments, x)
    remainder = round_to_3_digits(x - sum_method(x_increments[:index]))
    by_fraction = _multiply_rounded(
        _divide_rounded(remainder, x_increments[index]), y_increments[index]
    )
    by_slope = _multiply_rounded(
        remainder, _divide_rounded(y_increments[index], x_increments[index])
    )
    return [
        round_to_3_digits(sum_method(y_increments[:index]) + partial)
        for partial in (by_fraction, by_slope)
    ]


def solve_bookbinders(case, sum_method):
    customers, buyers = _get_columns(case)
    total_customers = sum_method(customers)
    total_buyers = sum_method(buyers)
    overall_rate = _divide_rounded(total_buyers, total_customers)
    rates = list(map(_divide_rounded, buyers, customers))
    shares = [_divide_rounded(count, total_customers) for count in customers]
    gains = [_divide_rounded(count, total_buyers) for count in buyers]
    random_buyers = [_multiply_rounded(count, overall_rate) for count in customers]
    lift_columns = [
        [100 * _divide_rounded(rate, overall_rate) for rate in rates],
        [100 * ratio for ratio in map(_divide_rounded, gains, shares)],
        [100 * ratio for ratio in map(_divide_rounded, buyers, random_buyers)],
    ]

    top = slice(case.decile)
    cumulative_rate = _divide_rounded(sum_method(buyers[top]), sum_method(customers[top]))
    buyers_from_rates = list(map(_multiply_rounded, customers[top], rates[top]))
    weighted_rate = _divide_rounded(sum_method(buyers_from_rates), sum_method(customers[top]))
    cumulative_gains = [
        _divide_rounded(sum_method(buyers[top]), total_buyers),
        sum_method(gains[top]),
    ]
    cumulative_shares = [
        _divide_rounded(sum_method(customers[top]), total_customers),
        sum_method(shares[top]),
    ]
    cumulative_lifts = [100 * _divide_rounded(cumulative_rate, overall_rate)]
    cumulative_lifts += [
        100 * _divide_rounded(gain, share)
        for gain in cumulative_gains
        for share in cumulative_shares
    ]

    depth = case.depth / 100
    buyers_at_depth = _interpolate_curve(
        customers, buyers, _multiply_rounded(depth, total_customers), sum_method
    )
    gains_at_depth = [_divide_rounded(count, total_buyers) for count in buyers_at_depth]
    gains_at_depth += _interpolate_curve(shares, gains, depth, sum_method)
    return [
        [overall_rate],
        lift_columns,
        [cumulative_rate, weighted_rate],
        cumulative_lifts,
        cumulative_gains,
        gains_at_depth,
    ]


def solve_targeting(case, sum_method):
    customers, buyers = _get_columns(case)
    overall_rate = _divide_rounded(sum_method(buyers), sum_method(customers))
    scale = _divide_rounded(case.customers, sum_method(customers))
    shares = [_divide_rounded(count, sum_method(customers)) for count in customers]
    gains = [_divide_rounded(count, sum_method(buyers)) for count in buyers]
    scaled_customers = [_multiply_rounded(count, scale) for count in customers]
    scaled_buyers = [_multiply_rounded(count, scale) for count in buyers]
    total_buyers = _multiply_rounded(overall_rate, case.customers)
    all_total_buyers = [
        total_buyers,
        _multiply_rounded(sum_method(buyers), scale),
        sum_method(scaled_buyers),
    ]

    budget_depth = _divide_rounded(case.budget, case.customers)
    budget_gains = _interpolate_curve(shares, gains, budget_depth, sum_method)
    budget_buyers = [_multiply_rounded(gain, total_buyers) for gain in budget_gains]
    budget_buyers += _interpolate_curve(scaled_customers, scaled_buyers, case.budget, sum_method)
    random_buyers = [
        _multiply_rounded(case.budget, overall_rate),
        _multiply_rounded(budget_depth, total_buyers),
    ]
    extra_buyers = [
        round_to_3_digits(count - baseline) for count in budget_buyers for baseline in random_buyers
    ]
    extra_buyers += [
        _multiply_rounded(round_to_3_digits(gain - budget_depth), total_buyers)
        for gain in budget_gains
    ]
    market_shares = budget_gains + [_divide_rounded(count, total_buyers) for count in budget_buyers]

    goal_gain = _divide_rounded(case.goal, total_buyers)
    goal_depths = _interpolate_curve(gains, shares, goal_gain, sum_method)
    mailings = [_multiply_rounded(depth, case.customers) for depth in goal_depths]
    mailings += _interpolate_curve(scaled_buyers, scaled_customers, case.goal, sum_method)
    random_mailings = [
        _divide_rounded(case.goal, overall_rate),
        _multiply_rounded(goal_gain, case.customers),
    ]
    mailings_saved = [
        round_to_3_digits(baseline - count) for count in mailings for baseline in random_mailings
    ]
    return [all_total_buyers, budget_buyers, extra_buyers, market_shares, mailings, mailings_saved]


def solve_profit(case, sum_method):
    customers, buyers = _get_columns(case)
    margin = case.price - case.wholesale - case.shipping
    break_even = _divide_rounded(case.cost, margin)

    def compute_profit_from_totals(mailings, sales):
        return round_to_3_digits(
            _multiply_rounded(sales, margin) - _multiply_rounded(mailings, case.cost)
        )

    def compute_profit_from_rate(mailings, sales):
        profit_per_mailing = round_to_3_digits(
            _multiply_rounded(_divide_rounded(sales, mailings), margin) - case.cost
        )
        return _multiply_rounded(profit_per_mailing, mailings)

    def compute_profits(decile_count):
        mailings = customers[:decile_count]
        sales = buyers[:decile_count]
        excess_rate = round_to_3_digits(
            _divide_rounded(sum_method(sales), sum_method(mailings)) - break_even
        )
        return [
            compute_profit_from_totals(sum_method(mailings), sum_method(sales)),
            compute_profit_from_rate(sum_method(mailings), sum_method(sales)),
            _multiply_rounded(_multiply_rounded(excess_rate, margin), sum_method(mailings)),
            sum_method(list(map(compute_profit_from_totals, mailings, sales))),
            sum_method(list(map(compute_profit_from_rate, mailings, sales))),
        ]

    profitable_count = sum(rate > break_even for rate in map(_divide_rounded, buyers, customers))
    best_mailings = sum_method(customers[:profitable_count])
    best_profits = compute_profits(profitable_count)
    spend = _multiply_rounded(best_mailings, case.cost)
    margin_earned = _multiply_rounded(sum_method(buyers[:profitable_count]), margin)
    romes = [_divide_rounded(profit, spend) for profit in best_profits]
    romes.append(round_to_3_digits(_divide_rounded(margin_earned, spend) - 1))
    budget_buyers = _interpolate_curve(
        customers, buyers, _divide_rounded(case.budget, case.cost), sum_method
    )
    budget_profits = [
        round_to_3_digits(_multiply_rounded(count, margin) - case.budget) for count in budget_buyers
    ]
    return [
        [break_even],
        compute_profits(len(customers)),
        [best_mailings],
        best_profits,
        romes,
        budget_profits,
    ]


def solve_profit_exactly(case, shipping=None, last_decile=None):
    """Return the six unrounded answers to the profit homework.

    To simulate a mistake, override `shipping` or the plan's `last_decile`.
    """
    customers, buyers = _get_columns(case)
    if shipping is None:
        shipping = case.shipping
    margin = case.price - case.wholesale - shipping
    if last_decile is None:
        last_decile = sum(
            sales * margin > mailings * case.cost
            for mailings, sales in zip(customers, buyers, strict=True)
        )
    best_mailings = sum(customers[:last_decile])
    best_profit = sum(buyers[:last_decile]) * margin - best_mailings * case.cost

    budget_mailings = case.budget / case.cost
    index = _count_complete_groups(customers, budget_mailings)
    remainder = budget_mailings - sum(customers[:index])
    budget_buyers = sum(buyers[:index]) + remainder * buyers[index] / customers[index]
    return [
        case.cost / margin,
        sum(buyers) * margin - sum(customers) * case.cost,
        float(best_mailings),
        best_profit,
        best_profit / (best_mailings * case.cost),
        budget_buyers * margin - case.budget,
    ]
