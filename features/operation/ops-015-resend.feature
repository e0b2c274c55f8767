@OPS-015 @departure
Feature: Finished records can be sent again, under today's settings
  A resend has the keyword job's lock, throttle and ordering rule (OPS-013), and marks nothing.
  The earlier calls of the records being resent do not count as newer.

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
