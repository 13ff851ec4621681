namespace gridscope {}
