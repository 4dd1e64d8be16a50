class Solution:
    def sumOf(self, nums):
        return sum(nums)
