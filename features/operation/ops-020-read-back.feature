@OPS-020 @addition
Feature: An accepted call stays open until the documents prove it
  OnBase accepts a request, and its workflow applies it later or loses it. So "sent" means accepted,
  and only "confirmed" means applied. Once a call is readback.after_s seconds old, the command
  confirm runs the call's own query and looks at the documents. Age never closes a call. Every
  confirm reads it again, until:

  - the documents show its value, or it turns out that it cannot be checked (OPS-021);
  - OnBase accepts a newer call with the same keyword, custom query and key;
  - an operator waives it (OPS-024); or
  - Imaging corrects its record, which then no longer asks for that call (OPS-006).

  A site's first confirm goes back seven days. Older calls, and all calls at a site without
  read-back, count as not read back, and are no problem.

  Reading has a lock of its own, and never holds up the keyword job. It costs three requests for
  each call, and one OnBase licence while there is something to read. If it is killed, OnBase frees
  that licence after five idle minutes.

  The command ends with exit code 4 if a call is lost and not sent again, or needs a person, and
  otherwise with 5 if something could not be read.

  Background:
    Given the site reads OnBase back, 300 seconds after a call
    And document counting is on
    And these changes are queued:
      | id | claim    | keyword  | from | to     |
      | 1  | 7000001A | ADJUSTER | Lee  | Okafor |

  Scenario: A call is read once the workflow has had its time, and a confirmed one is not read again
    Given the keyword job has run
    When OnBase is read back 4 minutes later
    Then OnBase was not read
    When OnBase is read back 1 minute later
    And OnBase is read back
    Then OnBase was read for "7000001A"
    And the finding of record 1 is "Confirmed"

  Scenario: A call that could not be read stays open, however old it gets
    Given the keyword job has run
    And the account sees no documents of "7000001A"
    When OnBase is read back 5 minutes later
    Then it ends with exit code 5
    And a monitor is told that the jobs are not healthy
    When the account sees all documents again
    And OnBase is read back 30 days later
    Then the findings of record 1 are "Unknown, Confirmed"
