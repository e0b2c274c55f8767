@OPS-023 @addition
Feature: A repair sends a lost call again, and nothing else
  With --repair, confirm reads each lost call once more, and sends it again with the keyword job's
  lock and pause. It marks nothing, and the next confirm reads the result. If the keyword job is
  running, or has not finished the record, the repair waits for next time. If OnBase refuses a
  repair, the keyword job tries it again until it is accepted or dismissed.

  A call is repaired at most once in a run. It needs a person instead if:

  - it unsecures documents, since someone may have secured them on purpose;
  - it could undo a newer change, even one that was set by hand and dismissed;
  - it was sent before a restore, in which the journal may have lost a newer call;
  - its record was dismissed, cleared or withdrawn; or
  - it has already been sent again three times.

  The status then gives the resend that would put it right, with every newer record that must
  follow. If no resend can go, set the value by hand. Either way, the next confirm sees it.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And claim "7000001A" has 2 documents

  Scenario: A lost call that secures a claim is repaired
    Given its "CLAIM SECURED FLAG" changed from "" to "R"
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 0
    And the documents of "7000001A" show "Y, Y" for "CLAIM SECURED FLAG"
    When OnBase is read back
    Then the findings of record 1 are "Lost, SentAgain, Confirmed"
    And a monitor is told that the jobs are healthy

  Scenario: A lost call that unsecures a claim is left to a person
    Given its "CLAIM SECURED FLAG" changed from "R" to ""
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And OnBase is called 1 time
    And the status says "onbase-sync resend --record 1 --reason"
