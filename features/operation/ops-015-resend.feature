@OPS-015 @departure
Feature: Finished records can be sent again, under today's settings
  A resend has the keyword job's lock, throttle and ordering rule (OPS-013), and marks nothing.
  The earlier calls of the records being resent do not count as newer, unless they have changed
  what a key finds, or will not be made again.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
      | 2  | 7000001A | New |
      | 3  | 7000003A | Lee |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"

  Scenario: The day after a wrong custom query
    When an operator resends the last run, because "Wrong custom query"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "OLD, NEW, LEE"
    And only records 1, 2, 3 are marked
    And the history of record 2 says "night_operator reopened it to send it again: "Wrong custom query""
    And the status says "Nothing is stuck."
    And the journal replays and verifies

  Scenario: A dry run
    When the program is started with "resend --record 1 2 --reason Trial --dry-run"
    Then the log says "a resend would send 2 calls; 0 would fail"
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Processed"

  Scenario: A newer record has since set the keyword properly
    Given these changes are queued:
      | id | claim    | to     |
      | 4  | 7000001A | Newest |
    And the keyword job has run
    When the program is started with "resend --record 1 --record 2 --reason Mend"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "NEWEST"

  Scenario: A value that was right is not undone for a moment
    Given the custom queries are "CLAIMS|Wrong Query"
    When the program is started with "resend --record 1 2 --reason Again"
    Then it ends with exit code 0
    And the custom query "Wrong Query" is sent the values "OLD, NEW, LEE, NEW"
    And the log has the line "Record 2 has already sent a newer value"

  Scenario: The older record alone
    When the program is started with "resend --record 1 --reason Mend"
    Then it ends with exit code 5
    And the error says "could overwrite the newer ADJUSTER that record 2 sent"
    And OnBase is called 3 times
    When an operator dismisses record 1, because "Record 2 has the right value"
    And the keyword job runs
    Then the status says "Nothing is stuck."
    And only records 1, 2, 3 are marked

  Scenario: The older record alone, and then both
    When the program is started with "resend --record 1 --reason Mend"
    Then the error says "resend them together"
    When the program is started with "resend --record 1 2 --reason Mend"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "OLD, NEW"
    And the status says "Nothing is stuck."
    And the journal replays and verifies

  Scenario Outline: The newer of the two cannot go itself, so the older does not undo it
    Given these changes are queued:
      | id | claim    | and claim | to     |
      | 4  | 7000004A |           | Old    |
      | 5  | 7000004A | 7000005A  | New    |
      | 6  | 7000005A |           | Newest |
    And the keyword job has run
    And the custom queries are "CLAIMS|Third Query"
    When the program is started with "resend --record <first> --reason Mend"
    And the program is started with "resend --record <then> --reason Mend"
    And the keyword job runs and keeps going
    Then the error says "record 4: its call for claim number 7000004A could overwrite"
    And OnBase is called 7 times

    Examples:
      | first | then |
      | 4 5   | 99   |
      | 5     | 4    |

  Scenario: A resend that is killed is finished by the next keyword run
    Given the job crashes just after it calls OnBase for "7000001A"
    When an operator resends the last run, because "Wrong custom query"
    And the trouble is over
    And the keyword job runs
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "OLD, OLD, NEW, LEE"
    And only records 1, 2, 3 are marked

  Scenario Outline: A resend that is cut off is unhealthy, and can be given again
    Given <trouble>
    When an operator resends the last run, because "Wrong custom query"
    Then the status says "reopened, not yet sent again"
    And a monitor is told that the jobs are not healthy
    When the trouble is over
    And an operator resends the last run, because "Once more"
    Then it ends with exit code 0
    And a monitor is told that the jobs are healthy
    And the journal replays and verifies

    Examples:
      | trouble                                                   |
      | a stop is requested during the call for "7000001A"        |
      | the job crashes just after it calls OnBase for "7000001A" |

  Scenario: A renumbering is sent again after the call that needs the old number
    Given the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 4  | 7000004A | ADJUSTER     | Lee      | Patel    |
      | 5  | 7000004A | CLAIM NUMBER | 7000004A | 7000009A |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"
    When an operator resends the last run, because "Wrong custom query"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "PATEL, 7000009A"

  Scenario: A renumbering is resent only with the newer record that needed the new number
    Given the custom queries are "CLAIMS|Wrong Query"
    And these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 4  | 7000004A | CLAIM NUMBER | 7000004A | 7000009A |
    And the keyword job has run
    And the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | claim    | to    |
      | 5  | 7000009A | Patel |
    And the keyword job has run
    When the program is started with "resend --record 4 --reason Mend"
    Then the error says "too late for the newer ADJUSTER that record 5 sent"
    When the program is started with "resend --record 4 5 --reason Mend"
    Then it ends with exit code 0
    And the custom query "Claims Query" is sent the values "PATEL, 7000009A, PATEL"

  Scenario: A renumbering that was right has left nothing under the old number
    Given these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 4  | 7000003A | CLAIM NUMBER | 7000003A | 7000009A |
    And the keyword job has run
    When the program is started with "resend --record 3 4 --reason Mend"
    Then it ends with exit code 5
    And record 3 is sent only once

  Scenario: Another change under the id waits for the rest of a resend
    Given a stop is requested during the call for "7000001A"
    When the program is started with "resend --record 1 2 --reason Mend"
    And the trouble is over
    And these changes have been queued since:
      | id | claim    | to    |
      | 2  | 7000008A | Patel |
    And the keyword job runs
    Then the log says "Another change under id 2 waits"
    When the keyword job runs
    Then the custom query "Claims Query" is sent the values "OLD, NEW, PATEL"

  Scenario Outline: A key has changed, so the same calls would no longer end the same way
    Given these changes are queued:
      | id | claim     | policy     | keyword   | from   | to   |
      | 4  | <claim 4> | <policy 4> | ADJUSTER  | Lee    | Old  |
      | 5  | <claim 5> | <policy 5> | ADJUSTER  | Lee    | New  |
      | 6  | <claim 6> |            | <keyword> | <from> | <to> |
    And the keyword job has run
    And the custom queries are "CLAIMS|<query>"
    When an operator resends the last run, because "To be sure"
    Then it ends with exit code 5
    And the error says "record 4: its call for"
    And the error does not say "resend them together"
    And record 4 is sent only once

    Examples:
      | claim 4  | policy 4 | claim 5  | policy 5 | claim 6  | keyword       | from     | to       | query        |
      |          | 800123   | 7000005A |          | 7000005A | CLAIM NUMBER  | 7000005A | 7000009A | Claims Query |
      |          | 800123   | 7000005A |          | 7000005A | CLAIM NUMBER  | 7000005A | 7000009A | Wider Query  |
      | 7000004A |          | 7000005A |          | 7000005A | CLAIM NUMBER  | 7000005A | 7000004A | Claims Query |
      | 7000004A |          | 7000005A |          | 7000005A | CLAIM NUMBER  | 7000005A | 7000004A | Wider Query  |
      | 7000004A |          |          | 800123   | 7000004A | POLICY NUMBER | 800123   | 800999   | Claims Query |

  Scenario: The newer record would be held, so the older does not undo it
    Given these changes are queued:
      | id | claim    | policy | keyword      | from     | to       |
      | 4  | 7000004A |        | ADJUSTER     | Lee      | Old      |
      | 5  | 7000005A |        | ADJUSTER     | Lee      | Patel    |
      | 6  | 7000006A |        | CLAIM NUMBER | 7000006A | 7000005A |
      | 7  |          | 800123 | ADJUSTER     | Lee      | New      |
    And the keyword job has run
    When an operator resends the last run, because "To be sure"
    Then it ends with exit code 5
    And record 4 is sent only once

  Scenario: The newer record was corrected, so its call for that claim is not made again
    Given these changes are queued:
      | id | claim    | and claim | to  |
      | 4  | 7000004A |           | Old |
      | 5  | 7000004A | 7000009A  | New |
    And OnBase refuses calls for "7000009A"
    And the keyword job has run
    And these changes are queued:
      | id | claim    | to  |
      | 5  | 7000005A | New |
    When the keyword job runs
    Then the log says "Record 5 has changed since it asked OnBase to set ADJUSTER to "NEW" on the documents of claim number 7000004A"
    When the custom queries become "CLAIMS|Wider Query"
    And the program is started with "resend --record 4 5 --reason Mend"
    Then it ends with exit code 5
    And record 4 is sent only once

  Scenario Outline: One record that cannot go stops them all
    Given the custom queries are "<queries>"
    When the program is started with "resend --record 1 <other> --reason Mend"
    Then it ends with exit code 5
    And the error says "<cause>"
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Processed"

    Examples:
      | queries              | other | cause                                               |
      | CLAIMS\|Claims Query | 9     | cannot resend record 9: the journal has never seen it |
      | POLICY\|Policy Query | 2     | is not in keywords.custom_queries                   |

  Scenario: Not beside a keyword run
    Given another keyword run is in progress
    When the program is started with "resend --record 3 --reason Mend"
    Then it ends with exit code 3
