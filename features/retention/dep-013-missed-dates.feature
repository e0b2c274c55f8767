@DEP-013 @departure
Feature: A date that no run completed is not forgotten
  The legacy job asked only for its own date, so the claims of a missed night might never be sent.
  Nobody knows whether Imaging's listing for a date includes earlier ones. So every run lists each
  open date again, and completes it once its claims are all archived, held, or listed for the run's
  own date too.

  | An open date that       | Has its claims archived by                           |
  | a run began and left    | the next run without a date                          |
  | the brake stopped       | an approved run for that date, or --catch-up         |
  | no run began            | --catch-up, or a run for that date                   |
  | a wrong clock ran early | its own run; until then it is closed, with a warning |

  A run without a date looks for missed dates among the last 92, back to the journal's first run. If
  a missed or braked date has claims of its own, the run does today's work and then fails with the
  error code "missed-dates". With --catch-up it runs those dates, oldest first, and then today. The
  brake counts all of a run's dates together.

  If Imaging lists by exact date, nothing notices a claim that is added to a completed date, or a
  date outside that search. Run such a date with --date.

  Background:
    Given the batch size is "100"
    And today is 2025-03-01
    And the claim "05000001B" falls due on 2025-03-01
    And the claim "05000002B" falls due on 2025-03-02
    And the claim "05000003B" falls due on 2025-03-05
    And the claim "05000004B" falls due on 2025-03-09
    And Imaging lists by exact date
    And the retention job has run
    And today is 2025-03-09

  Scenario: The scheduler was down for a week
    When the retention job runs
    Then it ends with exit code 5
    And OnBase archives "05000001B" and "05000004B"
    And the error has the code "missed-dates"
    And the error says "2 claims only for 2 dates that no run completed: 2025-03-02, 2025-03-05"
    And the status says "date 2025-03-05"
    And the status says "onbase-sync retention --catch-up"
    And a monitor is told that the jobs are not healthy

  Scenario: Catching up goes oldest first, and ends on today
    When the program is started with "retention --catch-up"
    Then OnBase archives "05000001B" and "05000002B" and "05000003B" and "05000004B"
    And the history of claim "05000003B" says "due on 2025-03-05"
