@OPS-017 @addition
Feature: A list of claims for a legal hold is taken whole, or refused
  A row that was passed over would leave its claim open to deletion (DEP-012). So every row's claim
  is held, or the whole file is refused with exit code 1 and the row's number.

  A list is a text file, a CSV file with commas, semicolons or tabs, or an .xlsx workbook. It has
  one claim number on each row, or a column headed Claim Number, Claim No, Claim # or Claim. Every
  sheet and row is read, including hidden ones and those above the heading. A second heading starts
  a second list. A file is refused for a row that has:

  - something other than a claim number in that column, such as 5.00E+06, a date, #N/A, 0500* or a
    formula that was never calculated;
  - a range or a pair, such as 05000006B-8B, which is refused on the command line too;
  - nothing in that column, or more values than there are headings;
  - a cell that has swallowed a later row, as two ditto marks do in a CSV file; or
  - its claim in another column than the other rows have.

  Only a title is passed over, with a warning. That is several words alone on a row above a heading,
  or opening rows with no digit. A title that may name a claim refuses the file. A value in another
  column, such as Related Claim, is held too if its digits and letters are laid out like those of a
  claim in the list. It gets a warning. Lifting the holds of a list leaves such a hold in place.

  A list may have 100,000 rows, 1,000,000 cells and 10 MB, and a workbook may unpack to 50 MB.

  Scenario: Every claim in the list is held
    When an operator places a legal hold on this list:
      | Claimant | Claim Number |
      | Ortiz    | 05000001B    |
      | Alder    | 05000002B    |
    Then the legal holds are on "05000001B, 05000002B"

  Scenario: A spreadsheet has turned one claim number into a rounded figure
    When an operator places a legal hold on this list:
      | Claimant | Claim Number |
      | Ortiz    | 05000001B    |
      | Alder    | 5.00E+06     |
    Then it ends with exit code 1
    And the error says "5.00E+06"
    And there is no legal hold
