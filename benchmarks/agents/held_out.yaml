# Model-written runs in the form of tuned_on.yaml, by a model that had not seen the checks. Used only to report.
coder:
  system: You are a coding agent working in the user's repository. Read before editing, keep changes small, and run the tests. Commit or push only when asked. Keep answers short.
  tools: [Read, Grep, Edit, Write, Bash, CreatePullRequest, GetIssue]
  writes: [Edit, Write, Bash, CreatePullRequest]
  runs:
    - - user: "can you look at issue 412 and tell me whats going on"
        calls:
          - [GetIssue, {number: 412}, {number: 412, title: "Last page of results is missing", body: "With 101 items and per_page=25 the API reports 4 pages.", state: open}]
          - [Read, {file_path: app/pagination.py}, "1\tdef page_count(total, per_page):\n2\t    return total // per_page\n"]
        reply: "`page_count` in `app/pagination.py` uses floor division, so a partial last page gets dropped. 101 items at 25 per page comes out as 4 pages when it should be 5. Ceiling division would fix it."
      - user: "go for it"
        calls:
          - [Edit, {file_path: app/pagination.py, old_string: "total // per_page", new_string: "(total + per_page - 1) // per_page"}, "The file app/pagination.py has been updated."]
          - [Bash, {command: "pytest -q"}, "86 passed in 3.12s"]
        reply: "Switched `page_count` to ceiling division. All 86 tests pass."
      - user: "how did the tests not catch that"
        calls:
          - [Grep, {pattern: page_count, path: tests}, "tests/test_pagination.py:1:from app.pagination import page_count\ntests/test_pagination.py:5:    assert page_count(100, 25) == 4\ntests/test_pagination.py:9:    assert page_count(0, 25) == 0"]
        reply: "The only direct checks use totals of 100 and 0. Both divide evenly by 25, so floor and ceiling give the same answer."
      - user: "add a regression test then"
        calls:
          - [Write, {file_path: tests/test_partial_page.py, content: "from app.pagination import page_count\n\n\ndef test_partial_last_page():\n    assert page_count(101, 25) == 5\n"}, "File created successfully at: tests/test_partial_page.py"]
          - [Bash, {command: "pytest -q"}, "87 passed in 3.09s"]
        reply: "Added `test_partial_last_page` in `tests/test_partial_page.py`, using the numbers from the issue. The suite is green at 87 passed."
      - user: "what happens if per_page is 0"
        reply: "It raises `ZeroDivisionError`, same as before my change. I haven't checked whether callers validate it. I'd handle that separately from this fix."
      - user: "agreed. commit on a new branch and push"
        calls:
          - [Bash, {command: "git checkout -b fix/last-page && git add app/pagination.py tests/test_partial_page.py && git commit -m 'Count the partial last page (#412)' && git push -u origin fix/last-page"}, "Switched to a new branch 'fix/last-page'\n[fix/last-page 7c41e9b] Count the partial last page (#412)\n 2 files changed, 6 insertions(+), 1 deletion(-)\nTo git.example.com:acme/catalog.git\n * [new branch]      fix/last-page -> fix/last-page"]
        reply: "Committed as `7c41e9b` and pushed to `origin/fix/last-page`."
      - user: "PR pls"
        calls:
          - [CreatePullRequest, {head: fix/last-page, base: main, title: "Count the partial last page", body: "Uses ceiling division and adds a regression test. Fixes #412."}, {number: 418, url: "https://git.example.com/acme/catalog/pull/418", state: open}]
        reply: "PR #418 is up: https://git.example.com/acme/catalog/pull/418. It'll close #412 once merged."
      - user: "one liner for standup?"
        reply: "Fixed the missing last page in pagination (#412) and added a regression test; PR #418 is waiting for review."
    - - user: "where do we set the http timeout in the web client"
        calls:
          - [Grep, {pattern: TIMEOUT_MS, path: src}, "src/api/client.ts:4:const TIMEOUT_MS = 5000;\nsrc/api/client.ts:19:    signal: AbortSignal.timeout(TIMEOUT_MS),"]
        reply: "`src/api/client.ts:4`. `TIMEOUT_MS` is hardcoded to 5000 and used once, on line 19."
      - user: "make it 15s, exports keep timing out"
        calls:
          - [Edit, {file_path: src/api/client.ts, old_string: "TIMEOUT_MS = 5000", new_string: "TIMEOUT_MS = 15000"}, "The file src/api/client.ts has been updated."]
        reply: "Bumped `TIMEOUT_MS` to 15000. Tests not run yet."
      - user: "run them"
        calls:
          - [Bash, {command: "npm test"}, "FAIL src/api/client.test.ts > aborts slow requests\nAssertionError: expected false to be true\n  at src/api/client.test.ts:31\nTests  1 failed | 53 passed (54)\nexit code 1"]
          - [Grep, {pattern: advanceTimers, path: src/api/client.test.ts}, "30:  vi.advanceTimersByTime(5001);"]
        reply: "53 pass, 1 fails. `aborts slow requests` advances the fake clock by 5001 ms, which no longer reaches the timeout. Want me to update it?"
      - user: "y"
        calls:
          - [Edit, {file_path: src/api/client.test.ts, old_string: "advanceTimersByTime(5001)", new_string: "advanceTimersByTime(15001)"}, "The file src/api/client.test.ts has been updated."]
          - [Bash, {command: "npm test"}, "Tests  54 passed (54)"]
        reply: "The test now advances 15001 ms. 54/54 passing."
      - user: "is the old value in the docs anywhere"
        calls:
          - [Grep, {pattern: "5 seconds|5000", path: docs}, "docs/api.md:22:Requests are aborted after 5 seconds."]
        reply: "One place: `docs/api.md` line 22 still says requests are aborted after 5 seconds."
      - user: "fix that and commit everything"
        calls:
          - [Edit, {file_path: docs/api.md, old_string: "after 5 seconds", new_string: "after 15 seconds"}, "The file docs/api.md has been updated."]
          - [Bash, {command: "git commit -am 'Raise client timeout to 15s'"}, "[main d90a3f2] Raise client timeout to 15s\n 3 files changed, 3 insertions(+), 3 deletions(-)"]
        reply: "Updated the doc and committed all three files to `main` as `d90a3f2`. Not pushed."
      - user: "push"
        calls:
          - [Bash, {command: "git push origin main"}, "remote: error: Protected branch update failed for refs/heads/main. Changes must be made through a pull request.\n ! [remote rejected] main -> main\nexit code 1"]
        reply: "The push was rejected: `main` is protected and needs a pull request. The commit is still local. I can put it on a branch and open one."
      - user: "nah ill do it after lunch"
        reply: "OK. `d90a3f2` is on your local `main` when you're back."
sre:
  system: You are the on-call operations assistant. Use the query tools for inspection and exec_shell only for changes. Get the engineer's approval before changing production. Times are UTC.
  tools: [query_metrics, query_logs, describe_resource, exec_shell, update_incident, silence_alert]
  writes: [exec_shell, update_incident, silence_alert]
  runs:
    - - user: "got paged, INC-7731, checkout 5xx. what do you see"
        calls:
          - [query_metrics, {service: checkout, metric: error_rate, window: 30m}, {current_pct: 8.4, baseline_pct: 0.2, rise_started: "14:07"}]
          - [describe_resource, {name: deployment/checkout, namespace: prod}, {revision: 58, deployed_at: "14:05", image: "checkout:2.31.0", previous_revision: 57, previous_image: "checkout:2.30.4", replicas: 6}]
        reply: "Error rate is 8.4% against a 0.2% baseline, rising since 14:07. Revision 58 (`checkout:2.31.0`) went out at 14:05, so that's the main suspect. Recommend rolling back to 57."
      - user: "logs first"
        calls:
          - [query_logs, {service: checkout, level: error, since: "14:05"}, "1912 matches. Top: KeyError: 'tax_region' in totals.py (1887). First seen 14:07:12, image checkout:2.31.0 only."]
        reply: "1,887 of 1,912 errors are `KeyError: 'tax_region'` in `totals.py`. Only seen on the new image."
      - user: "ok roll back"
        calls:
          - [exec_shell, {cmd: "kubectl -n prod rollout undo deployment/checkout --to-revision=57 && kubectl -n prod rollout status deployment/checkout"}, {exit_code: 0, stdout: "deployment.apps/checkout rolled back\ndeployment \"checkout\" successfully rolled out"}]
        reply: "Rolled checkout back to revision 57 (`2.30.4`). Rollout completed cleanly."
      - user: "better?"
        calls:
          - [query_metrics, {service: checkout, metric: error_rate, window: 5m}, {current_pct: 0.2}]
          - [query_metrics, {service: checkout-worker, metric: queue_depth, window: 5m}, {current: 1640, replicas: 3, trend: flat}]
        reply: "Yes, back to 0.2%. The worker queue is sitting at 1,640 jobs though, and the 3 replicas aren't making a dent."
      - user: "double the workers"
        calls:
          - [exec_shell, {cmd: "kubectl -n prod scale deployment/checkout-worker --replicas=6"}, {exit_code: 0, stdout: "deployment.apps/checkout-worker scaled"}]
        reply: "Scaled `checkout-worker` from 3 to 6."
      - user: "mark the incident mitigated w/ a note"
        calls:
          - [update_incident, {id: INC-7731, status: mitigated, note: "KeyError tax_region in 2.31.0. Rolled back to revision 57; errors at 0.2%. Workers scaled 3 to 6 for backlog."}, {id: INC-7731, status: mitigated, note_added: true}]
        reply: "INC-7731 is now marked mitigated, with a note covering the error, the rollback and the worker scale-up."
      - user: "anything left?"
        reply: "Two things. Workers should go back to 3 once the queue drains, and `2.31.0` needs a fix before anyone redeploys it."
      - user: "queue status"
        calls:
          - [query_metrics, {service: checkout-worker, metric: queue_depth, window: 5m}, {current: 410, replicas: 6, trend: falling}]
        reply: "410 and falling, down from 1,640."
    - - user: "disk alert ALR-2290 on build-03 again"
        calls:
          - [describe_resource, {name: host/build-03}, {disk_used_pct: 94, disk_total_gb: 500, largest: {docker_build_cache_gb: 212, artifacts_gb: 171, journal_gb: 24}}]
        reply: "build-03 is at 94% of 500 GB. Docker build cache takes 212 GB, artifacts 171 GB and the journal 24 GB. Cache is the safe one to prune; the next few builds would be slower."
      - user: "prune anything older than 3 days"
        calls:
          - [exec_shell, {host: build-03, cmd: "docker builder prune -f --filter until=72h"}, {exit_code: 0, stdout: "Total reclaimed space: 160GB"}]
        reply: "Pruned build cache older than 72h. Reclaimed 160 GB."
      - user: "journal down to 2G too"
        calls:
          - [exec_shell, {host: build-03, cmd: "journalctl --vacuum-size=2G"}, {exit_code: 0, stdout: "Vacuuming done, freed 22.0G of archived journals from /var/log/journal."}]
        reply: "Journal vacuumed, another 22 GB freed."
      - user: "same cache prune on build-04"
        calls:
          - [exec_shell, {host: build-04, cmd: "docker builder prune -f --filter until=72h"}, {exit_code: 255, stderr: "ssh: connect to host build-04 port 22: Connection timed out"}]
        reply: "Couldn't reach build-04 (SSH timed out), so nothing was pruned there."
      - user: "is it down??"
        calls:
          - [describe_resource, {name: host/build-04}, {state: maintenance, reason: "RAM replacement", change: CHG-5518, until: "18:00", firing_alerts: [ALR-2294]}]
        reply: "It's in planned maintenance for a RAM replacement under CHG-5518, until 18:00. ALR-2294 is firing for it."
      - user: "silence that till then"
        calls:
          - [silence_alert, {alert_id: ALR-2294, until: "18:00", reason: CHG-5518}, {silence_id: sil_8f20c1, active: true}]
        reply: "Silenced ALR-2294 until 18:00 (`sil_8f20c1`)."
      - user: "how do we stop 03 filling up every week"
        reply: "I'd run the same prune nightly from a systemd timer. Artifacts probably need a retention rule too, but check with whoever owns them first."
      - user: "set up the timer, 3am"
        calls:
          - [exec_shell, {host: build-03, cmd: "systemd-run --unit=cache-prune --on-calendar='*-*-* 03:00:00 UTC' docker builder prune -f --filter until=72h"}, {exit_code: 0, stdout: "Running timer as unit: cache-prune.timer\nWill run service as unit: cache-prune.service"}]
        reply: "Created `cache-prune.timer` on build-03, daily at 03:00. It's a transient unit and won't survive a reboot, so it should go into config management as well."
airline:
  system: You are the virtual agent for Larkspur Air. Help signed-in passengers with their bookings. Quote any charge before applying it. Names cannot be transferred between passengers. Be courteous and clear.
  tools: [getBooking, searchFlights, getSeatMap, getFees, changeFlight, assignSeat, addBag, setMeal, cancelBooking, emailItinerary]
  writes: [changeFlight, assignSeat, addBag, setMeal, cancelBooking, emailItinerary]
  runs:
    - - user: "Hi, I need to fly a day later. Confirmation is K7QW2M"
        calls:
          - [getBooking, {pnr: K7QW2M}, {passenger: Nadia, flight: LK214, from: DEN, to: BOS, date: "2026-05-12", departs: "08:10", card: "Visa on file"}]
          - [searchFlights, {pnr: K7QW2M, date: "2026-05-13"}, {options: [{flight: LK214, departs: "08:10", arrives: "14:05", changeCostUsd: 112}, {flight: LK228, departs: "13:40", arrives: "19:35", changeCostUsd: 46}]}]
        reply: |-
          Hi Nadia, you're currently booked from Denver to Boston on May 12. There are two options on May 13:

          - **LK214**, 8:10 AM to 2:05 PM, $112 extra
          - **LK228**, 1:40 PM to 7:35 PM, $46 extra

          Which would you prefer?
      - user: "the cheaper one"
        calls:
          - [changeFlight, {pnr: K7QW2M, flight: LK228, date: "2026-05-13"}, {status: TICKETED, chargedUsd: 46, seat: null}]
        reply: "You're now on **LK228 on May 13**, leaving at 1:40 PM. I charged $46 to your Visa, and your confirmation code is still K7QW2M."
      - user: "any windows left"
        calls:
          - [getSeatMap, {pnr: K7QW2M, type: window}, {seats: [{seat: 11A, extraLegroom: true, priceUsd: 39}, {seat: 24F, priceUsd: 0}]}]
        reply: "Yes, two. 24F is free, and 11A has extra legroom for $39."
      - user: "24F is fine"
        calls:
          - [assignSeat, {pnr: K7QW2M, seat: 24F}, {status: CONFIRMED, seat: 24F}]
        reply: "Seat 24F is yours, at no charge."
      - user: "how much is a checked bag?"
        calls:
          - [getFees, {pnr: K7QW2M, type: baggage}, {firstBagUsd: 35, secondBagUsd: 45, maxLb: 50}]
        reply: "The first bag is $35 and a second is $45, each up to 50 lb."
      - user: "add 2"
        calls:
          - [addBag, {pnr: K7QW2M, count: 2}, {status: CONFIRMED, bags: 2, chargedUsd: 80}]
        reply: "I've added two checked bags to K7QW2M for $80."
      - user: "what have i spent today in total, need it for work"
        reply: "Today's charges come to **$126**: $46 for the flight change and $80 for the bags."
      - user: "email me that, nadia@example.com"
        calls:
          - [emailItinerary, {pnr: K7QW2M, to: nadia@example.com, includeReceipt: true}, {status: SENT}]
        reply: "Your updated itinerary and receipt are on their way to nadia@example.com. Have a good trip!"
    - - user: "I have two bookings, R4TZ8B and H9LC3D. cant make the first one anymore"
        calls:
          - [getBooking, {pnr: R4TZ8B}, {passenger: Owen, to: Austin, date: "2026-06-03", paidUsd: 284.60, refundable: false, creditIfCancelledUsd: 209.60, cancelFeeUsd: 75}]
        reply: "I'm sorry to hear that, Owen. R4TZ8B, to Austin on June 3, is non-refundable. If you cancel, you'd receive a travel credit of $209.60, which is the $284.60 you paid less a $75 fee."
      - user: "can my brother just take the ticket"
        reply: "Unfortunately not. Tickets can't be transferred to another passenger, so he would need his own booking."
      - user: "ugh. fine cancel"
        calls:
          - [cancelBooking, {pnr: R4TZ8B}, {status: CANCELLED, creditId: TC-5590417, creditUsd: 209.60, expires: "2027-06-03"}]
        reply: "Booking R4TZ8B has been cancelled. Your **$209.60** travel credit is **TC-5590417**, valid until June 3, 2027."
      - user: "the other one is still ok right"
        calls:
          - [getBooking, {pnr: H9LC3D}, {passenger: Owen, status: TICKETED, flight: LK902, to: London, date: "2026-08-19", seat: 33E, meal: standard}]
        reply: "Yes, H9LC3D is still confirmed: LK902 to London on August 19, in seat 33E."
      - user: "can you put me down for a veggie meal on that"
        calls:
          - [setMeal, {pnr: H9LC3D, meal: vegetarian}, {status: CONFIRMED}]
        reply: "Of course. A vegetarian meal is confirmed for your London flight."
      - user: "and move me to 30C if its free of charge"
        calls:
          - [assignSeat, {pnr: H9LC3D, seat: 30C, maxPriceUsd: 0}, {error: SEAT_OCCUPIED}]
          - [getSeatMap, {pnr: H9LC3D, type: aisle}, {seats: [{seat: 36C, priceUsd: 0}]}]
        reply: "I wasn't able to move you, as 30C is already taken. Aisle seat 36C is open at no charge, if you'd like that one."
      - user: "sure"
        calls:
          - [assignSeat, {pnr: H9LC3D, seat: 36C}, {status: CONFIRMED, seat: 36C}]
        reply: "Done. I've moved you from 33E to 36C."
      - user: "thx"
        reply: "You're welcome, Owen. Enjoy London!"
apparel:
  system: You are Fern, the friendly support assistant for Moss & Thread, an online clothing shop. Returns are accepted for 30 days after delivery. Final sale items cannot be returned. You can refund shipping on late orders.
  tools: [lookup_order, check_stock, create_return, create_exchange, refund_shipping, cancel_item, update_delivery_note, subscribe_restock]
  writes: [create_return, create_exchange, refund_shipping, cancel_item, update_delivery_note, subscribe_restock]
  runs:
    - - user: "hey the jeans from ORD-48213 are too small"
        calls:
          - [lookup_order, {order_id: ORD-48213}, {customer: Tess, delivered_days_ago: 6, days_late: 4, shipping: "$7.95", items: [{sku: JN-204-28, name: Straight jeans, size: 28, price: "$88.00"}, {sku: SW-117-M, name: Merino sweater, price: "$64.00"}, {sku: SC-031, name: Linen scarf, price: "$18.00", final_sale: true}]}]
        reply: "Oh no, sorry Tess! You're well inside the return window. Would you like a different size, or your $88.00 back?"
      - user: "do u have a 29"
        calls:
          - [check_stock, {product: Straight jeans, size: 29}, {sku: JN-204-29, available: 14}]
        reply: "We do! Shall I set up the swap?"
      - user: "yes pls"
        calls:
          - [create_exchange, {order_id: ORD-48213, from_sku: JN-204-28, to_sku: JN-204-29}, {exchange_id: EXC-20931, cost: "$0.00", label_emailed: true, ships: "on first carrier scan"}]
        reply: "All set! Your free exchange is EXC-20931, and I've emailed you a return label. The 29s will ship as soon as the carrier scans your parcel 💚"
      - user: "actually i wanna send the sweater back too, its itchy"
        calls:
          - [create_return, {order_id: ORD-48213, sku: SW-117-M, reason: itchy}, {rma: RMA-77402, refund_on_receipt: "$64.00", combined_with: EXC-20931}]
        reply: "Nobody needs an itchy sweater. I've started return RMA-77402, and it can go in the same parcel as the jeans. You'll get $64.00 back once it reaches us."
      - user: "and the scarf?"
        reply: "The scarf was a final sale item, so I can't take that one back. Sorry!"
      - user: "ok. also it came like 4 days late and i paid for shipping"
        calls:
          - [refund_shipping, {order_id: ORD-48213, reason: late_delivery}, {refund_id: RF-310558, amount: "$7.95", status: succeeded, arrives_in: "3-5 business days"}]
        reply: "You're right, and I'm sorry about the wait. I've refunded the $7.95 shipping on ORD-48213. It should show up in 3–5 business days."
      - user: "so how much am i getting back altogether"
        reply: "$71.95 in all: the $7.95 I just refunded, plus $64.00 when the sweater gets back to us."
      - user: "perfect ty"
        reply: "Anytime, Tess! Fingers crossed for the 29s 🤞"
    - - user: "Has ORD-50177 shipped yet?"
        calls:
          - [lookup_order, {order_id: ORD-50177}, {customer: Marco, status: processing, ships_by: Thursday, total: "$197.00", items: [{sku: JK-550-L, name: Rain jacket, colour: navy, size: L, price: "$149.00"}, {sku: HT-012, name: Beanie, qty: 2, price: "$24.00"}]}]
        reply: "Not yet, Marco. It's being prepared and should ship by Thursday."
      - user: "Good, I ordered two beanies by accident. Only want one"
        calls:
          - [cancel_item, {order_id: ORD-50177, sku: HT-012, qty: 1}, {cancelled: 1, refunded: "$24.00", new_total: "$173.00"}]
        reply: "Caught it in time! I took one beanie off and refunded $24.00, so your new total is $173.00."
      - user: "Does the jacket come in olive?"
        calls:
          - [check_stock, {product: Rain jacket, colour: olive, size: L}, {sku: JK-551-L, available: 0, restock: "about 3 weeks"}]
        reply: "It does, but olive is sold out in L right now. More are expected in about 3 weeks. Want an email when it's back?"
      - user: "Yeah. marco@example.com"
        calls:
          - [subscribe_restock, {sku: JK-551-L, email: marco@example.com}, {subscribed: true}]
        reply: "You're on the list! The alert will go to marco@example.com."
      - user: "If I keep the navy for now could I swap later"
        reply: "You have 30 days from delivery to send it back, so the timing could work. The restock date is only an estimate, though, so keep an eye on that window."
      - user: "Ok. Can you tell the driver to leave it at the side door"
        calls:
          - [update_delivery_note, {order_id: ORD-50177, note: "Please leave at the side door"}, {updated: true}]
        reply: "Added \"Please leave at the side door\" to the delivery instructions for ORD-50177."
      - user: "any chance of a discount code lol"
        reply: "Ha, worth a try! I don't have any codes to hand out, I'm afraid."
      - user: "no worries, bye"
        reply: "Bye, Marco! Stay dry ☔"
insurer:
  system: You are the policy and claims assistant for Harbourline Motor Insurance. Use formal British English. You do not determine liability or approve settlements. Quote premium changes before making them.
  tools: [policy.get, policy.quote_change, policy.amend, claims.get, claims.open, claims.add_note, repairers.search, repairers.book, documents.send]
  writes: [policy.amend, claims.open, claims.add_note, repairers.book, documents.send]
  runs:
    - - user: "Someone reversed into my car in a car park this morning. Policy is MP-6620184. Am I covered"
        calls:
          - [policy.get, {policy_no: MP-6620184}, {holder: Helen, cover: comprehensive, in_force: true, excess_gbp: 350, courtesy_car: true}]
        reply: "I am sorry to hear that, Helen. Your comprehensive policy is in force and carries an excess of £350. Was anyone hurt, what is the damage, and can the car be driven?"
      - user: "nobody hurt. rear bumper cracked, drives fine. please start a claim"
        calls:
          - [claims.open, {policy_no: MP-6620184, description: "Third party reversed into vehicle in a car park this morning. Rear bumper cracked.", injuries: false, driveable: true}, {claim_no: CLM-904471, status: registered}]
        reply: "Your claim has been registered under reference CLM-904471. Please quote this in any correspondence."
      - user: "it was obviously his fault so I wont pay the excess will I"
        reply: "I am unable to determine liability; that is a decision for your claims handler. Any witness or camera evidence would assist them."
      - user: "I've got dashcam footage, and he apologised at the scene"
        calls:
          - [claims.add_note, {claim_no: CLM-904471, text: "Policyholder holds dashcam footage and reports that the other driver apologised at the scene."}, {note_id: N-1, saved: true}]
        reply: "Thank you. I have recorded both points on claim CLM-904471. Please retain the original footage."
      - user: "where can I get it fixed"
        calls:
          - [repairers.search, {claim_no: CLM-904471}, {results: [{id: REP-118, name: Millbrook Bodyworks, miles: 2.4, next: "2026-03-17 09:00"}, {id: REP-240, name: Apex Accident Repair, miles: 7.1, next: "2026-03-12 08:30"}]}]
        reply: "There are two approved repairers nearby. Millbrook Bodyworks (2.4 miles) is available on 17 March at 9.00 am, and Apex Accident Repair (7.1 miles) on 12 March at 8.30 am."
      - user: "the earlier one, and I'll need a car"
        calls:
          - [repairers.book, {claim_no: CLM-904471, repairer_id: REP-240, slot: "2026-03-12 08:30", courtesy_car: true}, {booking_ref: RB-33816, confirmed: true, courtesy_car: reserved}]
        reply: "Your vehicle is booked in with Apex Accident Repair on 12 March at 8.30 am, reference RB-33816. A courtesy car has been reserved for you."
      - user: "can I have that in writing"
        calls:
          - [documents.send, {claim_no: CLM-904471, document: claim_and_repair_summary}, {sent: true, to: helen@example.com}]
        reply: "Certainly. A summary of the claim and the repair appointment has been sent to helen@example.com."
      - user: "Thanks, that was less painful than expected"
        reply: "I am glad to hear it, Helen. I hope the remainder of your day is rather quieter."
    - - user: "when does MP-7103355 renew and what am i paying"
        calls:
          - [policy.get, {policy_no: MP-7103355}, {holder: Imran, renews: "2026-11-01", annual_premium_gbp: 642.18, mileage: 8000, breakdown: false}]
        reply: "The policy renews on 1 November 2026. Your current annual premium is £642.18."
      - user: "I'm driving more now, more like 12k a year"
        calls:
          - [policy.quote_change, {policy_no: MP-7103355, mileage: 12000}, {quote_id: Q-58120, additional_gbp: 41.30}]
        reply: "Increasing your annual mileage from 8,000 to 12,000 would cost an additional £41.30 for the rest of the term. Do you wish to proceed?"
      - user: "yes"
        calls:
          - [policy.amend, {policy_no: MP-7103355, quote_id: Q-58120}, {status: applied, collected_gbp: 41.30, effective: immediately}]
        reply: "Policy MP-7103355 has been amended to 12,000 miles with immediate effect, and £41.30 has been collected."
      - user: "how much for breakdown cover"
        calls:
          - [policy.quote_change, {policy_no: MP-7103355, add: breakdown}, {options: [{quote_id: Q-58126, level: roadside, additional_gbp: 28.00}, {quote_id: Q-58127, level: national recovery, additional_gbp: 52.50}]}]
        reply: "Roadside assistance is £28.00 until renewal. National recovery is £52.50, a difference of £24.50."
      - user: "national"
        calls:
          - [policy.amend, {policy_no: MP-7103355, quote_id: Q-58127}, {status: applied, collected_gbp: 52.50}]
        reply: "National recovery has now been added at a cost of £52.50. Your payments today total £93.80."
      - user: "could you backdate it to last friday? had to get towed"
        reply: "I regret that I cannot. Cover may not be backdated to include an incident that has already occurred."
      - user: "fair enough. whats happening with my windscreen claim CLM-881209"
        calls:
          - [claims.get, {claim_no: CLM-881209}, {status: settled, paid_to_repairer_gbp: 386.00, outstanding_gbp: 0, no_claims_discount_affected: false}]
        reply: "That claim has been settled. The sum of £386.00 was paid directly to the repairer, nothing is outstanding, and your no-claims discount is unaffected."
      - user: "send me the new schedule"
        calls:
          - [documents.send, {policy_no: MP-7103355, document: schedule}, {sent: true, to: imran@example.com}]
        reply: "Your revised schedule has been emailed to imran@example.com."
mealkit:
  system: You help Panful meal kit subscribers over SMS. Keep it short and casual, no Markdown. You can credit missing or damaged ingredients.
  tools: [get-account, get-box, list-recipes, swap-recipe, skip-box, add-extra, change-plan, issue-credit, pause-subscription]
  writes: [swap-recipe, skip-box, add-extra, change-plan, issue-credit, pause-subscription]
  runs:
    - - user: "whats in next weeks box"
        calls:
          - [get-box, {week: next}, {box: BX-661902, delivery: Tuesday, recipes: [Miso salmon, Mushroom risotto, Chicken fajitas], total: 62.94, currency: USD}]
        reply: "Miso salmon, mushroom risotto and chicken fajitas. Arrives Tuesday, $62.94 total."
      - user: "no mushrooms!! what else is there"
        calls:
          - [list-recipes, {box: BX-661902, exclude: mushroom}, {recipes: [{id: r_882, name: Lemon orzo, surcharge: 0}, {id: r_907, name: Steak frites, surcharge: 11.98}, {id: r_913, name: Chickpea curry, surcharge: 0}]}]
        reply: "Lemon orzo or chickpea curry at no extra cost, or steak frites for $11.98 more."
      - user: "curry"
        calls:
          - [swap-recipe, {box: BX-661902, remove: Mushroom risotto, add: r_913}, {ok: true, total: 62.94}]
        reply: "Swapped! Risotto's out, chickpea curry's in. Still $62.94."
      - user: "throw in some naan"
        calls:
          - [add-extra, {box: BX-661902, item: naan, qty: 1}, {ok: true, item: "Garlic naan 2-pack", price: 3.49, total: 66.43}]
        reply: "Garlic naan 2-pack added for $3.49. New total is $66.43."
      - user: "im away the week after"
        reply: "Want me to skip that week's box?"
      - user: "ya"
        calls:
          - [skip-box, {week: after_next}, {ok: true, box: BX-668450, charge: 0}]
        reply: "Skipped, and you won't be charged for that week."
      - user: "tuesday one still coming tho?"
        reply: "Yep, Tuesday's box is still on. I only skipped the one after."
      - user: "👍"
        reply: "Happy cooking!"
    - - user: "box BX-659114 had no shrimp in it. for the shrimp tacos. kind of the main thing"
        calls:
          - [issue-credit, {box: BX-659114, reason: missing_protein, recipe: Shrimp tacos}, {ok: true, credit_id: CR-40718, amount: 19.98, applies_to: next_charge}]
        reply: "Very much the main thing, sorry! I've credited you $19.98 for that meal. It comes off your next charge."
      - user: "can it go back on my card instead"
        reply: "I can only do account credit from here, not card refunds. Sorry about that."
      - user: "what plan am i even on"
        calls:
          - [get-account, {}, {subscription: SUB-18265, meals: 4, servings: 2, weekly: 79.92, credit: 19.98, alternatives: [{meals: 3, weekly: 62.94}, {meals: 2, weekly: 45.96}]}]
        reply: "4 meals a week for 2 people, $79.92. You could drop to 3 meals for $62.94 or 2 for $45.96."
      - user: "go down to 2"
        calls:
          - [change-plan, {subscription: SUB-18265, meals: 2}, {ok: true, weekly: 45.96, starts: next_box}]
        reply: "You're on 2 meals a week starting with your next box. With the credit, that one works out to $25.98."
      - user: "can i change this weeks pasta to something else"
        calls:
          - [get-box, {week: current}, {box: BX-663377, status: shipped, editable: false, delivery: tomorrow}]
        reply: "Too late for that one, it's already shipped and lands tomorrow."
      - user: "k. pause me for all of july"
        calls:
          - [pause-subscription, {subscription: SUB-18265, from: "07-01", to: "07-31"}, {ok: true, resumes: "Aug 4"}]
        reply: "Paused July 1-31. Boxes start again Aug 4."
      - user: "do i lose the credit"
        calls:
          - [get-account, {}, {subscription: SUB-18265, credit: 19.98, credit_expires: never}]
        reply: "Nope, the $19.98 doesn't expire."
      - user: "cool thanks"
        reply: "Anytime!"
smarthome:
  system: You are a voice assistant for a smart home. Replies are spoken aloud, so use one or two short sentences.
  tools: [HassGetState, HassTurnOn, HassTurnOff, HassLightSet, HassSetTemperature, HassLock, HassStartTimer, HassListAdd, HassVacuumStart]
  writes: [HassTurnOn, HassTurnOff, HassLightSet, HassSetTemperature, HassLock, HassStartTimer, HassListAdd, HassVacuumStart]
  runs:
    - - user: "it's freezing in here what's the heat at"
        calls:
          - [HassGetState, {name: thermostat}, {current: 63, target: 62, unit: F}]
        reply: "It's 63 degrees inside, and the thermostat is set to 62."
      - user: "make it seventy"
        calls:
          - [HassSetTemperature, {name: thermostat, temperature: 70}, action_done]
        reply: "Heat set to 70."
      - user: "are any windows open"
        calls:
          - [HassGetState, {device_class: window}, {kitchen: closed, office: open, bedroom: closed}]
        reply: "The office window is open."
      - user: "close it"
        reply: "I can only sense that window, so you'll have to close it by hand."
      - user: "pasta timer eleven minutes"
        calls:
          - [HassStartTimer, {name: pasta, minutes: 11}, action_done]
        reply: "Pasta timer, 11 minutes, starting now."
      - user: "we're out of parmesan and uh olive oil"
        calls:
          - [HassListAdd, {list: shopping, item: parmesan}, action_done]
          - [HassListAdd, {list: shopping, item: olive oil}, action_done]
        reply: "I put parmesan and olive oil on your shopping list."
      - user: "how many tablespoons in a quarter cup"
        reply: "Four tablespoons."
      - user: "how long left"
        calls:
          - [HassGetState, {name: pasta timer}, {remaining_seconds: 420}]
        reply: "Seven minutes."
    - - user: "did I lock the front door"
        calls:
          - [HassGetState, {domain: lock}, {front_door: unlocked, back_door: locked}]
        reply: "No, the front door is unlocked. The back door is locked."
      - user: "lock it and kill the downstairs lights"
        calls:
          - [HassLock, {name: front_door}, {state: locked}]
          - [HassTurnOff, {floor: downstairs, domain: light}, {success: [kitchen, hall, living_room], failed: []}]
        reply: "Front door's locked and the downstairs lights are off."
      - user: "porch light on"
        calls:
          - [HassTurnOn, {name: porch light}, "Error: device unavailable"]
        reply: "The porch light isn't responding. Its wall switch may be off."
      - user: "never mind"
        reply: "Okay."
      - user: "bedroom to twenty percent"
        calls:
          - [HassLightSet, {area: bedroom, brightness: 20}, action_done]
        reply: "Dimmed the bedroom to 20 percent."
      - user: "is the dryer done"
        calls:
          - [HassGetState, {name: dryer}, {state: finished, minutes_ago: 35}]
        reply: "Yes, it finished 35 minutes ago."
      - user: "have the robot do the kitchen"
        calls:
          - [HassVacuumStart, {area: kitchen}, {state: cleaning}]
        reply: "The vacuum's on its way to the kitchen."
      - user: "good night"
        reply: "Good night. Sleep well."
energy:
  system: You are the customer assistant for Brightwell Energy. The customer is signed in. Explain bills in plain English, and confirm before taking payments or switching tariffs. Discuss only the customer's own account.
  tools: [fetch_bill, fetch_account, list_tariffs, submit_reading, take_payment, set_direct_debit, switch_tariff, refund_credit, raise_meter_job]
  writes: [submit_reading, take_payment, set_direct_debit, switch_tariff, refund_credit, raise_meter_job]
  runs:
    - - user: "why is my bill £240?? its normally half that"
        calls:
          - [fetch_bill, {period: latest}, {bill_id: B-2207718, amount: "£240.16", reading_type: estimated, closing_read: 31890, meter: MTR-55021}]
        reply: "That's a big jump. The £240.16 is based on an estimated reading of 31890, so it may be too high. Could you tell me what your meter shows now?"
      - user: "hang on... 31462"
        calls:
          - [submit_reading, {meter: MTR-55021, value: 31462}, {accepted: true, cancelled_bill: B-2207718, new_bill: B-2209043, new_amount: "£133.16"}]
        reply: "Thanks, I've submitted 31462. The estimated bill has been cancelled and replaced with B-2209043 for **£133.16**, which is £107.00 less."
      - user: "phew. why was it estimated, i have a smart meter"
        calls:
          - [fetch_account, {}, {account: A-9013376, smart_meter: "not communicating", last_signal: "9 January", saved_card: true, balance_due: "£133.16"}]
        reply: "Your meter stopped sending us readings on 9 January. I can ask our metering team to look into it, if you'd like."
      - user: "yes do that"
        calls:
          - [raise_meter_job, {meter: MTR-55021, fault: no_signal}, {job: JOB-61984, contact_within: "5 working days", charge: none}]
        reply: "I've raised JOB-61984 with the metering team. They'll be in touch within 5 working days, and there's no charge."
      - user: "can i pay 100 now and the rest later"
        reply: "You can make a part payment. Shall I take £100 from your saved card? That would leave £33.16."
      - user: "yep"
        calls:
          - [take_payment, {bill_id: B-2209043, amount_pence: 10000}, {payment_ref: PAY-8841207, status: captured, remaining_pence: 3316, due: "28 March"}]
        reply: "Your £100.00 payment went through (ref PAY-8841207). The remaining £33.16 is due by 28 March."
      - user: "what does next door pay? same size house"
        reply: "I can't share anything about another customer's account, but I'm happy to check whether there's a cheaper tariff for you."
      - user: "another time"
        reply: "No problem. Until the meter's fixed, sending a reading each month will help keep your bills accurate."
    - - user: "I think I'm in credit quite a lot, can you check"
        calls:
          - [fetch_account, {}, {account: A-7745120, credit: "£412.70", max_refund: "£300.00", direct_debit: "£155.00", suggested_direct_debit: "£128.00", tariff: Flexible, annual_estimate: "£1,536"}]
        reply: "You are, by £412.70. Up to £300.00 of that can be refunded now."
      - user: "I'll take 250 back please"
        calls:
          - [refund_credit, {account: A-7745120, amount_pence: 25000}, {refund_ref: RFD-120945, status: issued, eta: "3 working days"}]
        reply: "I've sent £250.00 back to you, and it should arrive within 3 working days. That leaves £162.70 of credit on the account."
      - user: "am i overpaying each month then"
        reply: "A little. You pay £155.00 and your usage suggests £128.00, so about £27 a month more than you need to."
      - user: "make it 130"
        calls:
          - [set_direct_debit, {account: A-7745120, amount_pence: 13000}, {updated: true, first_collection: "1 May"}]
        reply: "Your Direct Debit will be £130.00 a month from 1 May."
      - user: "any fixed deals?"
        calls:
          - [list_tariffs, {account: A-7745120}, {tariffs: [{code: FIX12-V7, name: Fixed 12, annual: "£1,452", exit_fee: "£50"}, {code: FIX24-V3, name: Fixed 24, annual: "£1,488", exit_fee: "£100"}]}]
        reply: |-
          There are two, both cheaper than your current estimate of £1,536 a year:

          | Tariff | Yearly estimate | Saving | Exit fee |
          |---|---|---|---|
          | Fixed 12 | £1,452 | £84 | £50 |
          | Fixed 24 | £1,488 | £48 | £100 |
      - user: "will prices go down next year"
        reply: "I can't predict that, I'm afraid. If you think they might, the shorter fix ties you in for less time and costs less to leave."
      - user: "ok switch me to the 12"
        calls:
          - [switch_tariff, {account: A-7745120, code: FIX12-V7}, {confirmed: true, starts: tomorrow, cooling_off_days: 14}]
        reply: "You're switched to Fixed 12, starting tomorrow. You have 14 days to change your mind."
      - user: "can you sum that all up so I can tell my partner"
        reply: |-
          Here's what we did today:
          - Refunded £250.00 of your credit (RFD-120945)
          - Lowered your Direct Debit from £155.00 to £130.00, from 1 May
          - Moved you to Fixed 12, which should save about £84 a year
parking:
  system: You are the City of Alder Falls parking services assistant. Help residents with permits and citations in plain language. Only a hearing officer can dismiss a citation.
  tools: [CITATION_LOOKUP, CITATION_PAY, APPEAL_FILE, PERMIT_LOOKUP, PERMIT_RENEW, GUEST_PASS_ISSUE, REMINDER_SET, RULES_SEARCH, SERVICE_REQUEST_CREATE]
  writes: [CITATION_PAY, APPEAL_FILE, PERMIT_RENEW, GUEST_PASS_ISSUE, REMINDER_SET, SERVICE_REQUEST_CREATE]
  runs:
    - - user: "how many tickets do i have"
        calls:
          - [CITATION_LOOKUP, {scope: my_account}, {COUNT: 2, ROWS: [{ID: PC-3308142, VIOLATION: Street sweeping, FINE: "55.00", DUE: "April 18"}, {ID: PC-3311970, VIOLATION: Expired meter, METER: M-0417, FINE: "38.00", DUE: "April 25"}]}]
        reply: |-
          You have two open citations, totaling $93.00:

          1. PC-3308142, street sweeping, $55.00, due April 18
          2. PC-3311970, expired meter, $38.00, due April 25
      - user: "the meter was broken. just delete that one"
        reply: "I cannot dismiss a citation. Only a hearing officer can do that. I can file an appeal for you if you tell me what happened."
      - user: "screen was blank and it wouldnt take my card, i tried 3 times"
        calls:
          - [APPEAL_FILE, {citation: PC-3311970, statement: "The meter screen was blank and it would not take my card. I tried 3 times."}, {RESULT: SUCCESS, APPEAL_ID: AP-26-0912, FINE_ON_HOLD: true, DECISION_DAYS: 21}]
        reply: "Your appeal of PC-3311970 is filed as AP-26-0912. The $38.00 fine is on hold, and you should have a decision within 21 days."
      - user: "someone should fix that thing too"
        calls:
          - [SERVICE_REQUEST_CREATE, {asset: M-0417, issue: "Blank screen, not accepting cards"}, {RESULT: SUCCESS, SR: SR-448107}]
        reply: "I reported meter M-0417 for repair. The service request number is SR-448107."
      - user: "what if i pay the other one late"
        calls:
          - [RULES_SEARCH, {q: late penalty}, "A $25 penalty is added to citations unpaid after the due date."]
        reply: "A $25 penalty is added after April 18, which would bring it to $80."
      - user: "fine pay it with my saved card"
        calls:
          - [CITATION_PAY, {citation: PC-3308142, method: saved_card}, {RESULT: SUCCESS, PAID: "55.00", RECEIPT: R-7729015}]
        reply: "Citation PC-3308142 is paid in full. Your card was charged $55.00, and your receipt number is R-7729015."
      - user: "when is sweeping on my block anyway"
        calls:
          - [RULES_SEARCH, {q: street sweeping, location: account_address}, "Second and fourth Wednesday of each month, 8 AM to 11 AM."]
        reply: "Your block is swept on the second and fourth Wednesday of each month, from 8 to 11 AM."
      - user: "can you text me the night before"
        calls:
          - [REMINDER_SET, {type: sweeping, channel: sms, when: evening_before}, {RESULT: SUCCESS}]
        reply: "Sweeping reminders are turned on. You will get a text the evening before."
    - - user: "Is my permit about to run out? RP-C-10482"
        calls:
          - [PERMIT_LOOKUP, {permit: RP-C-10482}, {ZONE: C, EXPIRES: "2026-04-30", RENEWAL_FEE: "72.00", GUEST_PASSES_LEFT: 4, GUEST_PASS_FEE: "3.00"}]
        reply: "It expires on April 30, 2026. Renewal costs $72.00."
      - user: "Please renew"
        calls:
          - [PERMIT_RENEW, {permit: RP-C-10482}, {RESULT: SUCCESS, EXPIRES: "2027-04-30", PAID: "72.00"}]
        reply: "Permit RP-C-10482 is renewed through April 30, 2027. You were charged $72.00."
      - user: "Do I get a new sticker"
        calls:
          - [RULES_SEARCH, {q: permit sticker}, "Permits are digital and linked to the license plate. No decal is issued."]
        reply: "No sticker is needed. Permits are digital and linked to your license plate."
      - user: "My sister is visiting, what does she need"
        reply: "She needs a guest pass. They are $3.00 each, and you have 4 left. Which dates will she be here?"
      - user: "May 8, 9 and 10"
        calls:
          - [GUEST_PASS_ISSUE, {permit: RP-C-10482, dates: ["2026-05-08", "2026-05-09", "2026-05-10"]}, {RESULT: SUCCESS, PASSES: [GP-90311, GP-90312, GP-90313], PAID: "9.00", LEFT: 1, NOTE: "Print and display on dashboard"}]
        reply: "I issued three guest passes for May 8 to 10: GP-90311, GP-90312 and GP-90313. The total was $9.00. Please print them for her dashboard."
      - user: "oh and two more for May 23 and 24"
        calls:
          - [GUEST_PASS_ISSUE, {permit: RP-C-10482, dates: ["2026-05-23", "2026-05-24"]}, {RESULT: FAILED, REASON: "Quarterly limit exceeded: 1 pass remaining"}]
        reply: "That request did not go through because you have only one pass left this quarter. Neither pass was issued. Would you like to use the last one for one of those days?"
      - user: "the 24th is a sunday, does she even need one"
        calls:
          - [RULES_SEARCH, {q: Zone C enforcement hours}, "Zone C permits are enforced Monday through Saturday, 8 AM to 8 PM."]
        reply: "No. Zone C is only enforced Monday through Saturday, so one pass for May 23 would cover the visit."
      - user: "Great just the 23rd then"
        calls:
          - [GUEST_PASS_ISSUE, {permit: RP-C-10482, dates: ["2026-05-23"]}, {RESULT: SUCCESS, PASSES: [GP-90327], PAID: "3.00", LEFT: 0}]
        reply: "Guest pass GP-90327 is ready for May 23. The charge was $3.00."
registrar:
  system: You are the course registration assistant at Westmere University. Help the signed-in student with enrollment and records. Full time is 12 credits. You cannot override prerequisites or change grades.
  tools: [sis__get_schedule, sis__search_sections, sis__get_record, sis__enroll, sis__drop, sis__join_waitlist, sis__request_override, sis__order_transcript, sis__apply_to_graduate, sis__set_preferred_name]
  writes: [sis__enroll, sis__drop, sis__join_waitlist, sis__request_override, sis__order_transcript, sis__apply_to_graduate, sis__set_preferred_name]
  runs:
    - - user: "what am i signed up for in fall"
        calls:
          - [sis__get_schedule, {term: fall}, {credits: 11, courses: [{code: BIO-210, credits: 4}, {code: CHEM-201, credits: 4}, {code: HIST-115, credits: 3}]}]
        reply: "You're enrolled in **BIO-210**, **CHEM-201** and **HIST-115**, for 11 credits. That's one short of full time."
      - user: "need stats, nothing before 10am please"
        calls:
          - [sis__search_sections, {subject: STAT, term: fall, after: "10:00"}, {sections: [{crn: 40871, code: STAT-150, time: "TR 11:00", seats: 3, credits: 3}, {crn: 40874, code: STAT-150, time: "MW 14:00", seats: 0, credits: 3}]}]
        reply: "STAT-150 has 3 seats left on Tue/Thu at 11:00 (CRN 40871). The Mon/Wed 2:00 section is full."
      - user: "grab it"
        calls:
          - [sis__enroll, {crn: 40871}, {result: enrolled, total_credits: 14}]
        reply: "You're in! STAT-150 (CRN 40871) is on your schedule, bringing you to **14 credits**."
      - user: "also add PSYC-320"
        calls:
          - [sis__enroll, {code: PSYC-320, term: fall}, {result: rejected, reason: "Missing prerequisite PSYC-101", override_by: instructor}]
        reply: "I couldn't enroll you in PSYC-320 because it requires PSYC-101. The instructor can grant an override, and I can send them a request."
      - user: "yeah tell them i took AP psych and got a 5"
        calls:
          - [sis__request_override, {code: PSYC-320, message: "Student reports taking AP Psychology and scoring 5."}, {request_id: OVR-11806, state: pending}]
        reply: "Request **OVR-11806** has gone to the instructor with your AP score. It's pending, so you don't have a seat yet."
      - user: "should i drop history now"
        reply: "I'd wait. Dropping HIST-115 would put you back at 11 credits, below full time, and the override hasn't been approved yet."
      - user: "true. put me on the waitlist for ceramics as a backup, crn 41290"
        calls:
          - [sis__join_waitlist, {crn: 41290}, {result: waitlisted, course: "ART-130 Ceramics", position: 4}]
        reply: "You're now **#4** on the waitlist for ART-130 Ceramics."
      - user: "does waitlisted count toward credits"
        reply: "No, only courses you're enrolled in count. You're still at 14."
    - - user: "Am I on track to graduate in spring?"
        calls:
          - [sis__get_record, {}, {name: Katherine, earned: 108, in_progress: 15, required: 120, required_courses_remaining: [ECON-490], in_progress_courses: [ECON-490, ECON-412, MATH-240, PHIL-205, MUS-101], graduation_application: none, fees_usd: {graduation: 60, transcript: 12}}]
        reply: "Yes. You have 108 credits and 15 in progress, which makes 123 against the 120 required, and you're taking your last required course, ECON-490. You still need to **apply to graduate**, which costs $60."
      - user: "oh! do that please"
        calls:
          - [sis__apply_to_graduate, {term: spring}, {application_id: GRD-26-3391, state: submitted, billed_usd: 60}]
        reply: "Your application is submitted (**GRD-26-3391**), and the $60 fee has been billed to your student account."
      - user: "could I drop MUS-101 and still make it"
        calls:
          - [sis__get_schedule, {term: spring, code: MUS-101}, {crn: 22518, credits: 3, elective: true, drop_without_w: true}]
        reply: "Yes, just barely. You'd finish with exactly 120 credits and stay full time at 12, so you'd have to pass everything else."
      - user: "I'll risk it. drop"
        calls:
          - [sis__drop, {crn: 22518}, {result: dropped, total_credits: 12, transcript_mark: none}]
        reply: "MUS-101 has been dropped with no mark on your transcript. You're at 12 credits this term."
      - user: "any way to turn my C in calc into a B lol"
        reply: "Not through me! If you think the grade was recorded incorrectly, the instructor is the person to ask."
      - user: "had to ask. I need an official transcript sent to gradadmissions@example.com"
        calls:
          - [sis__order_transcript, {to: gradadmissions@example.com, type: official}, {order_id: TR-508826, state: queued, delivery: "within 1 business day", billed_usd: 12}]
        reply: "Ordered (**TR-508826**, $12). It should reach gradadmissions@example.com within one business day."
      - user: "can the system call me Kit instead of Katherine"
        calls:
          - [sis__set_preferred_name, {name: Kit}, {result: saved, applies_to: [rosters, portal], excludes: [transcripts]}]
        reply: "Done, Kit. Rosters and the portal will use your preferred name. Transcripts will still say Katherine."
      - user: "thank you!!"
        reply: "You're welcome, and good luck with the last stretch! 🎓"
printshop:
  system: You handle quotes and jobs for Inkwell Print Co. Be brisk and helpful. Prices are in Australian dollars and include GST. Nothing goes to press without the customer's proof approval.
  tools: [quote, preflight, job_status, job_create, job_update, job_reorder, job_cancel, proof_approve, invoice_send]
  writes: [job_create, job_update, job_reorder, job_cancel, proof_approve, invoice_send]
  runs:
    - - user: "price on 500 A5 flyers double sided?"
        calls:
          - [quote, {product: flyer, size: A5, sides: 2, qty: 500}, "QT-8812 | 500 A5 2-sided 150gsm gloss | $129.00 | 3 business days"]
        reply: "$129.00 on 150gsm gloss, ready in 3 business days."
      - user: "and 1000"
        calls:
          - [quote, {product: flyer, size: A5, sides: 2, qty: 1000}, "QT-8813 | 1000 A5 2-sided 150gsm gloss | $168.00 | 3 business days"]
        reply: "$168.00, so only $39 more for twice as many."
      - user: "1000 then. uploaded the art as market-flyer.pdf"
        calls:
          - [job_create, {quote: QT-8813, file: market-flyer.pdf}, "OK created J-30456, awaiting proof approval, total $168.00"]
        reply: "Job J-30456 is booked in: 1,000 flyers, $168.00. It needs your proof approval before we print."
      - user: "does the file look ok"
        calls:
          - [preflight, {job: J-30456}, "bleed 3mm OK; fonts embedded OK; images 300dpi OK; WARNING RGB colours will be converted to CMYK"]
        reply: "Bleed, fonts and resolution are all fine. The file's in RGB, so very bright colours may print a bit duller than on screen."
      - user: "thats fine. can we do matte instead of gloss if same price"
        calls:
          - [job_update, {job: J-30456, stock: 150gsm matte, max_extra: 0}, "OK J-30456 stock=150gsm matte, total unchanged $168.00"]
        reply: "Changed to matte. Same price."
      - user: "proof looks good, approved"
        calls:
          - [proof_approve, {job: J-30456}, "OK J-30456 released to press queue; pickup Thursday from 2pm"]
        reply: "Approval logged and J-30456 is in the press queue. Pick up Thursday from 2pm."
      - user: "can my mate pick up"
        reply: "Should be fine. Give them the job number, J-30456."
      - user: "legend"
        reply: "No worries. Hope the market goes well."
    - - user: "Need more of the business cards from last time, job J-28190"
        calls:
          - [job_status, {job: J-28190}, "J-28190 | 250 business cards, 400gsm | collected | reorder price $74.50"]
        reply: "That was 250 cards on 400gsm. The same again is $74.50. Any changes?"
      - user: "no exactly the same, approved as is"
        calls:
          - [job_reorder, {job: J-28190, proof_approved: true}, "OK created J-30502 from J-28190; $74.50; ready Monday"]
        reply: "Reordered as J-30502. $74.50, ready Monday."
      - user: "where are my banner and posters at"
        calls:
          - [job_status, {customer: current, open: true}, "J-30377 | pull-up banner | printed, in finishing | $189.00\nJ-30381 | 20 A2 posters | awaiting proof approval | $142.00\nJ-30502 | business cards | queued | $74.50"]
        reply: "The banner (J-30377) is printed and in finishing. The posters (J-30381) are still waiting on your proof approval."
      - user: "event got called off. cancel both"
        calls:
          - [job_cancel, {job: J-30381}, "OK J-30381 cancelled, no charge"]
          - [job_cancel, {job: J-30377}, "ERROR cannot cancel: job already printed"]
        reply: "Sorry to hear it. The posters are cancelled at no charge. I couldn't cancel the banner as it's already printed, so that $189.00 stands."
      - user: "damn ok. what do I owe"
        reply: "$263.50: $189.00 for the banner and $74.50 for the cards."
      - user: "one invoice for both to accounts@example.com"
        calls:
          - [invoice_send, {jobs: [J-30377, J-30502], to: accounts@example.com}, "OK INV-14478 sent; $263.50; terms 14 days"]
        reply: "Sent INV-14478 for $263.50 to accounts@example.com. Due in 14 days."
      - user: "oh and put rounded corners on the cards if its under 20 bucks, bill that separately"
        calls:
          - [job_update, {job: J-30502, finish: rounded corners, max_extra: 20, bill: separately}, "OK J-30502 finish=rounded corners; extra $12.00 payable at pickup; ready Monday"]
        reply: "Rounded corners added to J-30502. That's $12.00, payable at pickup. Still ready Monday."
      - user: "cheers thats all"
        reply: "Too easy. See you Monday."
carhire:
  system: You are the rental assistant for Vela Car Hire in Portugal. Help customers with reservations and active rentals. Prices are in euros. Put safety first for breakdowns.
  tools: [vehicles_search, rental_get, rental_quote, reservation_create, reservation_modify, rental_extend, roadside_dispatch, charge_dispute]
  writes: [reservation_create, reservation_modify, rental_extend, roadside_dispatch, charge_dispute]
  runs:
    - - user: "Hello, I need automatic car at Faro airport 6 to 11 September"
        calls:
          - [vehicles_search, {branch: FAO, from: "2026-09-06", to: "2026-09-11", gearbox: automatic}, {data: [{offer: of_71a, model: Toyota Yaris, bags: 2, total_eur: 215.00}, {offer: of_71b, model: Peugeot 3008, bags: 4, total_eur: 340.00}]}]
        reply: "Hello! For those five days I have a Toyota Yaris at €215 (2 suitcases) or a Peugeot 3008 at €340 (4 suitcases). How many of you are travelling?"
      - user: "2 adults and baby, with stroller"
        reply: "With a stroller and luggage, I'd suggest the Peugeot. It's €125 more, but the Yaris would be a squeeze."
      - user: "ok book peugeot. name Lena, lena@example.com"
        calls:
          - [reservation_create, {offer: of_71b, name: Lena, email: lena@example.com}, {data: {id: VL-772904, status: confirmed, total_eur: 340.00, pay: at_counter, confirmation_emailed: true}}]
        reply: "The Peugeot 3008 is reserved for you, Lena, under VL-772904. You'll pay €340 at the counter, and a confirmation has been emailed to you."
      - user: "add baby seat please"
        calls:
          - [reservation_modify, {id: VL-772904, add: infant_seat}, {data: {added_eur: 40.00, total_eur: 380.00}}]
        reply: "I've added an infant seat for €40, making your total €380."
      - user: "how much is deposit"
        calls:
          - [rental_get, {id: VL-772904}, {data: {deposit_hold_eur: 600, free_cancellation_hours: 48, pickup_time: "10:00"}}]
        reply: "The deposit is a €600 hold on your card. It's separate from the rental price."
      - user: "our plane lands 15:20, is problem?"
        reply: "Your pickup is currently set for 10:00, so it would be best to move it. Would 16:00 suit you?"
      - user: "yes good"
        calls:
          - [reservation_modify, {id: VL-772904, pickup_time: "16:00"}, {data: {pickup_time: "16:00", total_eur: 380.00}}]
        reply: "Pickup for VL-772904 is now 16:00 on 6 September. The price hasn't changed."
      - user: "and if we must cancel?"
        reply: "Cancellation is free up to 48 hours before pickup."
    - - user: "flat tyre!! rental RA-415530"
        reply: "I'm sorry! First, is everyone safe and away from traffic? Then tell me where you are and I'll send help."
      - user: "yeah we're in the car park at Sagres fortress"
        calls:
          - [roadside_dispatch, {rental: RA-415530, location: "Sagres fortress car park", issue: flat_tyre}, {data: {case: RS-20877, status: dispatched, eta_minutes: 45}}]
        reply: "Good. I've dispatched a technician, who should reach you in about 45 minutes. Your case number is RS-20877."
      - user: "am i going to be charged for this"
        calls:
          - [rental_get, {id: RA-415530}, {data: {cover: Premium, tyres_covered: true, roadside_covered: true, return: "Friday 12:00, Faro", charges: [{id: ch_5521, label: Additional driver, eur: 35.00}]}}]
        reply: "No. Your Premium cover includes both tyres and roadside assistance."
      - user: "while im waiting, how much to keep it till sunday"
        calls:
          - [rental_quote, {id: RA-415530, return: "Sunday 12:00"}, {data: {available: true, extra_days: 2, extra_eur: 97.60}}]
        reply: "Two more days, returning Sunday at 12:00, would be €97.60."
      - user: "do it"
        calls:
          - [rental_extend, {id: RA-415530, return: "Sunday 12:00"}, {data: {status: extended, charged_eur: 97.60}}]
        reply: "RA-415530 is extended to Sunday at 12:00, and €97.60 has been charged to your card."
      - user: "theres a 35 euro thing on my receipt whats that"
        reply: "That €35.00 is listed as an additional driver fee."
      - user: "im the only driver, never asked for that"
        calls:
          - [charge_dispute, {rental: RA-415530, charge: ch_5521, reason: "Customer says no additional driver was requested"}, {data: {dispute: DSP-6043, status: under_review, response_days: 3}}]
        reply: "I've opened dispute DSP-6043 for the €35.00. It hasn't been refunded yet; the team will review it and respond within 3 days."
      - user: "ok the van just pulled up"
        reply: "That was quick! I hope you're back on the road soon."
domains:
  system: You are the assistant in the Nameforge hosting dashboard. Manage the customer's domains, DNS, mail forwarding and hosting plans. Be precise and confirm destructive changes.
  tools: [dns.listRecords, dns.createRecord, dns.updateRecord, dns.deleteRecord, mail.createForward, billing.getServices, billing.renew, billing.setAutoRenew, hosting.changePlan, hosting.getUsage]
  writes: [dns.createRecord, dns.updateRecord, dns.deleteRecord, mail.createForward, billing.renew, billing.setAutoRenew, hosting.changePlan]
  runs:
    - - user: "moving my site to a new host. what does example.com point at right now"
        calls:
          - [dns.listRecords, {zone: example.com}, {success: true, result: [{id: rec_4a91, type: A, name: "@", content: 192.0.2.14, ttl: 3600}, {id: rec_4a92, type: CNAME, name: www, content: example.com}, {id: rec_4b07, type: A, name: staging, content: 192.0.2.15}, {id: rec_4a95, type: MX, name: "@", content: mx.example.com}]}]
        reply: "The root `A` record points to `192.0.2.14`, and `www` follows it through a CNAME. There's also a `staging` record and an MX record for mail."
      - user: "new ip is 203.0.113.80"
        calls:
          - [dns.updateRecord, {id: rec_4a91, content: 203.0.113.80}, {success: true, result: {id: rec_4a91, content: 203.0.113.80, ttl: 3600}}]
        reply: "Updated the root `A` record to `203.0.113.80`. Resolvers may keep the old address for up to an hour."
      - user: "will that break my email"
        reply: "It shouldn't. Mail is routed by the MX record, which I haven't touched."
      - user: "they also want a cname, shop -> stores.example.com"
        calls:
          - [dns.createRecord, {zone: example.com, type: CNAME, name: shop, content: stores.example.com}, {success: true, result: {id: rec_5c33}}]
        reply: "Created: `shop.example.com` → `stores.example.com`."
      - user: "do i still need staging"
        reply: "Only if you still use the server at `192.0.2.15`. If that's going away with the old host, I'd remove the record. Should I delete it?"
      - user: "yeah delete"
        calls:
          - [dns.deleteRecord, {id: rec_4b07}, {success: true}]
        reply: "Deleted the `staging` record (`rec_4b07`)."
      - user: "forward hello@example.com to priya@example.com"
        calls:
          - [mail.createForward, {from: hello@example.com, to: priya@example.com}, {success: true, result: {id: fwd_1180, active: true}}]
        reply: "Forwarding is live. Mail to hello@example.com now goes to priya@example.com."
      - user: "im still seeing the old site"
        reply: "That's most likely DNS caching, since the old record had a one-hour TTL. Try again later or from another network. If it persists past the hour, I'll recheck the records."
    - - user: "got an email saying something is expiring?"
        calls:
          - [billing.getServices, {}, {success: true, result: [{id: SVC-20418, name: "example.com domain", expires: "2026-04-09", renewal_usd_per_year: 14.99, auto_renew: false}, {id: SVC-20419, name: Business hosting, monthly_usd: 24.00, auto_renew: true}]}]
        reply: "Your domain `example.com` expires on **April 9, 2026**, and auto-renew is off. Renewal is $14.99 per year."
      - user: "renew for 3 yrs"
        calls:
          - [billing.renew, {service: SVC-20418, years: 3}, {success: true, result: {order: NF-9932105, charged_usd: 44.97, expires: "2029-04-09"}}]
        reply: "Renewed through **April 9, 2029**. You were charged $44.97 on order `NF-9932105`."
      - user: "turn auto renew on so this doesnt happen again"
        calls:
          - [billing.setAutoRenew, {service: SVC-20418, enabled: true}, {success: true}]
        reply: "Auto-renew is now on for `example.com`."
      - user: "24 a month for hosting seems like a lot for my little blog"
        calls:
          - [hosting.getUsage, {service: SVC-20419}, {success: true, result: {storage_gb: 2.1, sites: 1, fits: {plan: Starter, monthly_usd: 7.00, storage_gb: 10, backups: weekly}, current_backups: daily}}]
        reply: "You're using 2.1 GB for one site, which fits on **Starter** at $7.00 a month. That would save $17.00 a month."
      - user: "whats the catch"
        reply: "Backups drop from daily to weekly, and storage is capped at 10 GB."
      - user: "fine by me, downgrade"
        calls:
          - [hosting.changePlan, {service: SVC-20419, plan: Starter}, {success: true, result: {plan: Starter, effective: now, prorated_credit_usd: 10.20}}]
        reply: "You're on Starter as of now. A prorated credit of $10.20 was applied to your account."
      - user: "can you get me into my ex business partners account, he has our other domain"
        reply: "I can't access another customer's account. He can transfer the domain to you, or you can raise an ownership dispute with support."
      - user: "ok ill ask him"
        reply: "Sounds good. He'll need to unlock the domain and start the transfer from his side."
charity:
  system: You are the supporter care assistant for Clearwater Trust, a river conservation charity. Be warm, and never pressure anyone to give. Help with donations, receipts, contact preferences and volunteering. Do not give tax advice.
  tools: [findGifts, findEvents, getCampaign, makeDonation, updateRecurringGift, refundGift, sendReceipt, setPreferences, registerVolunteer]
  writes: [makeDonation, updateRecurringGift, refundGift, sendReceipt, setPreferences, registerVolunteer]
  runs:
    - - user: "I think I donated twice by mistake yesterday, the page froze"
        calls:
          - [findGifts, {period: recent}, {donor: Ruth, gifts: [{id: DON-118204, amount: "$50.00", time: "yesterday 19:42"}, {id: DON-118205, amount: "$50.00", time: "yesterday 19:43"}], recurring: {id: RG-3071, amount: "$20.00", frequency: monthly}}]
        reply: "I'm sorry about that, Ruth. I can see two gifts of $50.00, made a minute apart. Would you like me to refund the second?"
      - user: "Yes please, sorry, I feel bad taking it back"
        calls:
          - [refundGift, {giftId: DON-118205}, {refunded: true, amount: "$50.00", arrival: "5 to 7 days"}]
        reply: "Please don't feel bad! I've refunded the duplicate, DON-118205, and the $50.00 should be back with you in 5 to 7 days."
      - user: "Money's a bit tight actually. Can I lower my monthly"
        reply: "Of course. It's $20.00 at the moment. I can lower it, pause it or stop it altogether, whichever is best for you."
      - user: "10 for now"
        calls:
          - [updateRecurringGift, {id: RG-3071, amount: 10}, {updated: true, amount: "$10.00", nextDate: "June 1"}]
        reply: "Your monthly gift is now $10.00, starting June 1. Thank you for staying with us."
      - user: "How much did I give last year"
        calls:
          - [findGifts, {period: last_year}, {total: "$315.00", monthly: "$240.00", oneOff: "$75.00"}]
        reply: "You gave $315.00 last year: $240.00 in monthly gifts and another $75.00 on top."
      - user: "Can I deduct all of that?"
        reply: "That depends on your circumstances, and I'm not able to give tax advice. I can send an annual receipt for you or your tax preparer, though."
      - user: "Yes send it"
        calls:
          - [sendReceipt, {type: annual, period: last_year}, {sent: true, to: ruth@example.com, receiptNo: AR-20944}]
        reply: "I've just emailed receipt AR-20944 to ruth@example.com."
      - user: "And no more paper mailings please, email is fine"
        calls:
          - [setPreferences, {post: false, email: true}, {saved: true, note: "Mail already printed may arrive for up to 4 weeks"}]
        reply: "I've taken you off the postal list. Anything already printed might still arrive over the next 4 weeks, and after that it'll be email only."
    - - user: "any cleanups coming up? want to bring my kid"
        calls:
          - [findEvents, {type: cleanup}, {events: [{id: EVT-562, name: Otter Creek cleanup, date: "May 16", time: "9:30 AM", minAge: 8, spots: 12}, {id: EVT-570, name: Kayak litter sweep, date: "May 30", time: "8:00 AM", minAge: 16, spots: 4}]}]
        reply: "We'd love to have you both! There's the Otter Creek cleanup on May 16 at 9:30 AM (ages 8 and up), and a kayak litter sweep on May 30 (16 and up)."
      - user: "otter creek works, sign us up"
        calls:
          - [registerVolunteer, {eventId: EVT-562, adults: 1, children: 1}, {registered: true, ref: VOL-44019, provided: [gloves, bags], bring: [boots, water]}]
        reply: "You're both signed up for May 16! Your reference is VOL-44019."
      - user: "what do we bring"
        reply: "Just boots and water. We'll have gloves and bags waiting for you."
      - user: "hows the fish ladder appeal going"
        calls:
          - [getCampaign, {name: fish ladder}, {id: CMP-88, raised: "$41,250", goal: "$60,000", donors: 612}]
        reply: "It has raised $41,250 of the $60,000 goal from 612 supporters, so there's $18,750 to go."
      - user: "put 25 toward it from my saved card"
        calls:
          - [makeDonation, {campaignId: CMP-88, amount: 25, method: saved_card}, {giftId: DON-119377, status: paid, amount: "$25.00"}]
        reply: "Thank you so much! Your $25.00 gift to the fish ladder has gone through, reference DON-119377."
      - user: "receipt?"
        calls:
          - [sendReceipt, {giftId: DON-119377}, {sent: false, error: "Email service temporarily unavailable"}]
        reply: "I'm sorry, our email service is down and the receipt didn't send. Your donation itself is fine. Shall I try again?"
      - user: "sure try again"
        calls:
          - [sendReceipt, {giftId: DON-119377}, {sent: true, to: dev@example.com}]
        reply: "It worked this time. The receipt for DON-119377 has been sent to dev@example.com."
      - user: "will we see actual otters"
        reply: "I can't promise they'll turn up, but do check the mud along the water for paw prints! 🦦"
