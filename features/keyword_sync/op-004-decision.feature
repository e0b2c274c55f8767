@OP-004
Feature: A record is sent or skipped according to its document count and its values
  The first row that fits decides. Each decision cites the rule that gave its verdict.

  | When                                    | The record is | Rule        |
  | Counting is on, and there are documents | sent          | BR-OBKS-004 |
  | The prior and new values are equal      | skipped       | BR-OBKS-005 |
  | Counting is on                          | skipped       | BR-OBKS-004 |
  | Counting is off                         | sent          | BR-OBKS-004 |

  A record that names no keyword cannot be decided, and fails.

  Scenario Outline: The whole decision table
    Given document counting is <counting>
    And claim "7000001A" has <documents> documents
    And its "ADJUSTER" changed from "Lee" to "<new value>"
    When the keyword job runs
    Then the verdict is "<verdict>" under <rule>
    And OnBase is called <calls> times
    And the record is marked processed

    Examples:
      | counting | documents | new value | verdict      | rule        | calls |
      | on       | 1         | Okafor    | send         | BR-OBKS-004 | 1     |
      | on       | 1         | LEE       | send         | BR-OBKS-004 | 1     |
      | on       | 0         | LEE       | same value   | BR-OBKS-005 | 0     |
      | on       | 0         | Okafor    | no documents | BR-OBKS-004 | 0     |
      | off      | 1         | LEE       | same value   | BR-OBKS-005 | 0     |
      | off      | 0         | LEE       | same value   | BR-OBKS-005 | 0     |
      | off      | 1         | Okafor    | send         | BR-OBKS-004 | 1     |
      | off      | 0         | Okafor    | send         | BR-OBKS-004 | 1     |

  Scenario Outline: A record that names no keyword ends the run
    Given these changes are queued:
      | id | claim    | keyword   |
      | 1  | 7000001A | ADJUSTER  |
      | 2  | 7000002A | <keyword> |
      | 3  | 7000003A | ADJUSTER  |
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 2: its OnBaseKeyword is null or blank"
    And only record 1 is marked
    And the history of record 2 says "[OP-004]"

    Examples:
      | keyword |
      | nothing |
      | " "     |
