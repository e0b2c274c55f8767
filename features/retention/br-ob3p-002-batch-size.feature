@BR-OB3P-002 @reconstructed
Feature: Claims go in consecutive batches of the configured size
  A size that is not a positive whole number means 100, with a warning. If the size is not set at
  all, the run fails.

  By default, a service such as OnBase's refuses a message of over 65,536 bytes, which is about
  2,100 claim numbers of nine characters. If OnBase answers 413, lower the size.

  Scenario: 250 claims go in three batches
    Given 250 claims are due
    And the batch size is "100"
    When the retention job runs
    Then the log has the line "Processing 250 claims in 3 batch(es) of up to 100."
    And OnBase archives batches of 100, 100, 50 claims, with every claim once and in order

  Scenario Outline: The size is read as .NET reads a number
    Given 7 claims are due
    And the batch size is <text>
    When the retention job runs
    Then the log says "of up to <size>."
    And there is <warning> warning

    Examples:
      | text         | size       | warning |
      | " 5 "        | 5          | no      |
      | "+5"         | 5          | no      |
      | "1"          | 1          | no      |
      | "2147483647" | 2147483647 | no      |
      | ""           | 100        | a       |
      | "5.0"        | 100        | a       |
      | "1_000"      | 100        | a       |
      | "0"          | 100        | a       |
      | "-1"         | 100        | a       |
      | "2147483648" | 100        | a       |

  Scenario: The size is not set
    Given 7 claims are due
    And nobody has set the batch size
    When the retention job runs
    Then it ends with exit code 5
    And the error says "processob3pretention.processbatchsize"
    And nothing is archived
