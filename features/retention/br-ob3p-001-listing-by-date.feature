@BR-OB3P-001 @reconstructed
Feature: Imaging is asked for the claims that are due on the processing date
  The date is today on the computer's own clock, unless the command gives one. An impossible or
  partial date ends the run with exit code 1, and so does a future one (DEP-007).

  Scenario: With no date, the run is for today
    When the retention job runs
    Then Imaging is asked for the claims due today
    And the log has the line "Processing Third Party retention document deletion."

  Scenario Outline: A date can be given in the legacy way or as one argument
    When the program is started with "retention <date>"
    Then Imaging is asked for the claims due on 2024-02-29

    Examples:
      | date                           |
      | --month 2 --day 29 --year 2024 |
      | --date 2024-02-29              |

  Scenario Outline: An impossible or partial date is refused
    When the program is started with "retention <date>"
    Then it ends with exit code 1
    And Imaging is not called

    Examples:
      | date                           |
      | --month 2 --day 29 --year 2025 |
      | --month 3 --day 1              |
      | --month 3 --day 1 --year 26    |
      | --date 03/01/2025              |
      | --date 2025-03-01 --day 2      |
